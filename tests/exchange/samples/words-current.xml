<mine title="KEEP-header">
<entry>bank
  <pos>noun</pos>
  <flag>KEEP-entry</flag>
  <sense>
    <definition>the side of a river</definition>
    <example>We sat on the bank.
      <checked>KEEP-example</checked>
    </example>
    <example>The bank was steep.</example>
    <image>KEEP-first</image>
  </sense>
  <sense>
    <example>The bank shut at four.</example>
    <image>KEEP-second</image>
  </sense>
</entry>
<entry>shore
  <pos>noun</pos>
  <flag>KEEP-other</flag>
  <sense>
    <definition>land by the sea</definition>
  </sense>
</entry>
</mine>
