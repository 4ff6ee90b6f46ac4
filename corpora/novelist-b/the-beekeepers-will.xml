<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="fiction">
  <front>
    <title>The Beekeeper's Will</title>
  </front>
  <body>
    <div type="chapter">
      <head>The reading</head>
      <p>The money had been left to whichever nephew would fetch it from the third hive.</p>
      <dialogue>
        <said>After you.</said>
        <said>You are the elder.</said>
      </dialogue>
    </div>
    <div type="chapter">
      <head>The heir</head>
      <p>The housekeeper waited for a frost.</p>
      <p>She had always had a way with the family.</p>
    </div>
  </body>
</work>
