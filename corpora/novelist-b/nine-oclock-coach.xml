<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="fiction">
  <front>
    <title>The Nine O'Clock Coach</title>
  </front>
  <body>
    <div type="chapter">
      <head>Inside</head>
      <p>Four passengers sat knee to knee, each running away from one of the other three.</p>
    </div>
    <div type="chapter">
      <p>Nobody lowered a newspaper before noon.</p>
      <dialogue>
        <said>You!</said>
        <said>You!</said>
        <said>Oh dear.</said>
        <said>Is this not the coach for the coast?</said>
      </dialogue>
    </div>
  </body>
</work>
