<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="essay">
  <front>
    <title>On Fences</title>
  </front>
  <body>
    <div type="section">
      <head>The common</head>
      <p>Nobody could say where the common ended until somebody wished to own it.<note>He knew to the inch.</note></p>
      <quote>
        <p>From the old thorn to where the other thorn was.</p>
        <source>a deed</source>
      </quote>
    </div>
    <div type="section">
      <head>The gate</head>
      <p>Every fence confesses, at its gate, that people have reason to be on the other side.<note>And every padlock, that the reason is good.</note></p>
    </div>
  </body>
</work>
