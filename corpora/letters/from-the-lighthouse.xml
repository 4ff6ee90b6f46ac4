<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="letter">
  <front>
    <title>From the Lighthouse</title>
    <recipient>To my sister</recipient>
    <dateline>2 November</dateline>
  </front>
  <body>
    <p>The supply boat has brought the oil and forgotten the flour.</p>
    <p>We are very well lit.</p>
  </body>
  <back>
    <signature>Your hungry brother</signature>
  </back>
</work>
