<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="letter">
  <front>
    <title>To the Editor</title>
    <recipient>To the editor</recipient>
    <dateline>14 April</dateline>
  </front>
  <body>
    <p>You report that the clock stopped at ten past four. It was then nearly five.</p>
    <quote>
      <p>Trade has not suffered.</p>
      <source>your own columns</source>
    </quote>
  </body>
  <back>
    <signature>A watchmaker</signature>
  </back>
</work>
