<?xml version="1.0" encoding="UTF-8"?>
<p:patch xmlns:p="urn:ietf:rfc:7351" xmlns:dtdsim="urn:dtdsim:patch"
    dtdsim:from="0061b920e84f59fbb1a0c865320dc1a6"
    dtdsim:to="44e549fb88ef6c5cf24aeaf56cbcf7af">
  <p:remove sel="/*/comment()[1]"/>
  <p:add sel="/*/a[1]" pos="after"><b/></p:add>
  <p:replace sel="/*/a[1]/text()[1]">y</p:replace>
  <p:replace sel="/*/a[1]/@k">2</p:replace>
</p:patch>
