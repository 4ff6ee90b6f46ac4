<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="essay">
  <front>
    <title>On Village Schools</title>
  </front>
  <body>
    <div type="section">
      <head>The distance</head>
      <p>A free school six miles away is paid for in shoes.<note>Three pairs a winter.</note></p>
      <p>We count the children who enrol, and never those who <emph>arrive</emph>.<note>The registers are filled in each September.</note></p>
    </div>
    <div type="section">
      <head>The remedy</head>
      <p>Move the teacher, who is one, and spare the pupils, who are <emph>forty</emph>.</p>
      <div type="section">
        <head>Its cost</head>
        <p>One mule.</p>
      </div>
    </div>
  </body>
</work>
