<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="article">
  <front>
    <title>New Lamps for the Quay</title>
    <dateline>Saturday, 7 June</dateline>
  </front>
  <body>
    <p>Twelve gas lamps were lit last night along <name>Herring Quay</name>, and showed how badly it needs paving.</p>
    <quote>
      <p>We had no complaints while it was dark.</p>
      <source>the harbour master</source>
    </quote>
  </body>
</work>
