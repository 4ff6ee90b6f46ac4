<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="fiction">
  <front>
    <title>The Salt House</title>
  </front>
  <body>
    <div type="chapter">
      <head>The key</head>
      <p>The widow came down to <name>Marsh End</name> with one trunk and the key to a house that had no door.</p>
      <dialogue>
        <said>Is it always so damp?</said>
        <said>Only at high tide.</said>
      </dialogue>
    </div>
    <div type="chapter">
      <head>The tide</head>
      <p>By evening she had learned which stair to keep her boots on.</p>
      <p>She began, against her judgement, to like the place.</p>
    </div>
  </body>
</work>
