<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="article">
  <front>
    <title>The Ferry Fares</title>
    <dateline>Tuesday, 4 March</dateline>
  </front>
  <body>
    <p>The crossing to <name>Gull Point</name> now costs a penny more, and takes as long as ever.</p>
    <p>The company blames the price of coal. The passengers, who have seen how little is burnt, blame the company.</p>
  </body>
</work>
