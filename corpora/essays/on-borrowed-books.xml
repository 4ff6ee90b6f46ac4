<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="essay">
  <front>
    <title>On Borrowed Books</title>
  </front>
  <body>
    <p>A book that is lent is read sooner than one that is bought, since someone is going to ask about it.</p>
    <p>A library is a way of being asked by a stranger.<note>And fined.</note></p>
  </body>
</work>
