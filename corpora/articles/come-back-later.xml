<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="article">
  <front>
    <title>Closed for Stocktaking</title>
  </front>
  <body>
    <p>Our reporter called five times at the <name>Customs House</name> to ask about its opening hours.</p>
    <p>He is to have an answer as soon as it opens.</p>
  </body>
</work>
