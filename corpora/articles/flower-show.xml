<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="article">
  <front>
    <title>The Flower Show</title>
    <dateline>Monday, 18 August</dateline>
  </front>
  <body>
    <div type="section">
      <head>The judging</head>
      <p>Rain fell on the marquee at <name>Mill Meadow</name> and, after noon, inside it.</p>
    </div>
    <div type="section">
      <head>The prizes</head>
      <p>The cup went to a water lily.</p>
    </div>
  </body>
</work>
