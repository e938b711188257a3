<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cellweave-run">
    <comment>cellweave run</comment>
    <icon name="cellweave"/>
    <magic><match type="string" offset="0" value="cellweave weave "/></magic>
    <glob pattern="*.weave"/>
  </mime-type>
  <mime-type type="text/x-life-rle">
    <comment>Cellular automaton pattern</comment>
    <icon name="cellweave"/>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.rle"/>
  </mime-type>
  <mime-type type="text/x-life-macrocell">
    <comment>Golly macrocell pattern</comment>
    <icon name="cellweave"/>
    <sub-class-of type="text/plain"/>
    <magic><match type="string" offset="0" value="[M2]"/></magic>
    <glob pattern="*.mc"/>
  </mime-type>
  <mime-type type="text/x-life-cells">
    <comment>Life pattern in plain text</comment>
    <icon name="cellweave"/>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.cells"/>
    <glob pattern="*.lif"/>
  </mime-type>
  <mime-type type="text/x-mcell">
    <comment>MCell pattern</comment>
    <icon name="cellweave"/>
    <sub-class-of type="text/plain"/>
    <magic><match type="string" offset="0" value="#MCell"/></magic>
    <glob pattern="*.mcl"/>
  </mime-type>
</mime-info>
