<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="letter">
  <front>
    <title>About the Piano</title>
    <recipient>To the carrier</recipient>
    <dateline>9 January</dateline>
  </front>
  <body>
    <p>The piano reached <name>Upper Fold</name> on Thursday, and its legs on Saturday.</p>
  </body>
  <back>
    <signature>An obliged customer</signature>
  </back>
</work>
