<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="fiction">
  <front>
    <title>The Mapmaker's Niece</title>
  </front>
  <body>
    <div type="chapter">
      <head>The blank</head>
      <p>Her uncle had left one valley white, because it was raining on the day.</p>
      <dialogue>
        <said>Somebody lives there.</said>
        <said>Not according to the map.</said>
      </dialogue>
    </div>
    <div type="chapter">
      <head>The valley</head>
      <p>She found forty people, a mill, and no wish at all to be drawn.</p>
      <verse>
        <line>Leave us white and leave us be,</line>
        <line>No road in, and so no fee.</line>
      </verse>
    </div>
  </body>
</work>
