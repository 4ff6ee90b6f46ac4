<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="article">
  <front>
    <title>The Market Clock</title>
    <dateline>Friday, 11 April</dateline>
  </front>
  <body>
    <p>The clock in <name>Corn Square</name> stopped on Monday at ten past four.</p>
    <p>Trade has not suffered. Several stallholders say that it is now right more often than before.</p>
    <p>A committee will meet on the matter, at an hour yet to be agreed.</p>
  </body>
</work>
