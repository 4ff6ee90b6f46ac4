<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="essay">
  <front>
    <title>On Waiting Rooms</title>
  </front>
  <body>
    <div type="section">
      <head>The bench</head>
      <p>An office may be judged by the bench that it offers to those who can do nothing for it.<note>I have measured eleven.</note></p>
      <quote>
        <p>The public will kindly remain standing.</p>
        <source>a notice</source>
      </quote>
    </div>
    <div type="section">
      <head>The hatch</head>
      <p>A hatch is a door that has lost its nerve. It admits the petition and keeps out the petitioner.</p>
      <p>Reform usually begins by painting it.<note>Green, as a rule.</note></p>
    </div>
  </body>
</work>
