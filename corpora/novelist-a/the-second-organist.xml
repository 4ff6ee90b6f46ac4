<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="fiction">
  <front>
    <title>The Second Organist</title>
  </front>
  <body>
    <div type="chapter">
      <head>The vacancy</head>
      <p>For nineteen years he had turned the pages, and the first organist had never once been ill.</p>
    </div>
    <div type="chapter">
      <head>The draught</head>
      <p>It was a small window, and anyone might have left it open.</p>
      <dialogue>
        <said>You look pale.</said>
        <said>It is <emph>nothing</emph>.</said>
        <said>Then you will play on Sunday?</said>
      </dialogue>
      <p>The old man played on Sunday, better than ever.</p>
    </div>
  </body>
</work>
