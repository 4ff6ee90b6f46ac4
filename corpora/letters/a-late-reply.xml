<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="letter">
  <front>
    <title>A Late Reply</title>
    <recipient>To an old friend</recipient>
  </front>
  <body>
    <p>Your letter of last spring has been found behind the dresser.</p>
    <p>We should <emph>love</emph> to have come.</p>
  </body>
  <back>
    <signature>Yours as ever</signature>
  </back>
</work>
