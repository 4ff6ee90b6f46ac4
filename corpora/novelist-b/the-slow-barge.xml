<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="fiction">
  <front>
    <title>The Slow Barge</title>
  </front>
  <body>
    <div type="chapter">
      <head>Upstream</head>
      <p>The barge left <name>Osier Lock</name> in May with a cargo of ice.</p>
      <dialogue>
        <said>Shall we be in time?</said>
        <said>For what?</said>
        <said>For the ice.</said>
      </dialogue>
    </div>
    <div type="chapter">
      <head>Downstream</head>
      <p>She came home in August, lighter than her captain had ever known her.</p>
      <dialogue>
        <said>What do I write in the book?</said>
        <said>Write <emph>delivered</emph>, and do not say where.</said>
      </dialogue>
    </div>
  </body>
</work>
