<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE work SYSTEM "../../dtds/literary.dtd">
<!-- A made-up sample. -->
<work genre="fiction">
  <front>
    <title>The Orchard Wall</title>
  </front>
  <body>
    <div type="chapter">
      <head>The pear</head>
      <p>The tree stood on one side of the wall and dropped its fruit on the other.</p>
      <dialogue>
        <said>I shall go to law.</said>
        <said>Take a pear for the road.</said>
      </dialogue>
    </div>
    <div type="chapter">
      <p>The case outlived the tree.</p>
    </div>
  </body>
</work>
