<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="fiction">
  <front>
    <title>A Winter Lodger</title>
  </front>
  <body>
    <div type="chapter">
      <head>The room</head>
      <p>The lodger paid in advance, which made the whole street suspicious.</p>
      <p>They watched his candle until March.</p>
    </div>
    <div type="chapter">
      <head>The thaw</head>
      <p>He left a clean grate and a map of the town with every watcher's window marked.</p>
    </div>
    <div type="chapter">
      <head>The spring</head>
      <p>Curtains were much in demand.</p>
    </div>
  </body>
</work>
