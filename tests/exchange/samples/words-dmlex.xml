<lexicographicResource xmlns="http://docs.oasis-open.org/lexidma/ns/dmlex-1.0" title="KEEP-header" langCode="en">
  <entry id="bank">
    <headword>bank</headword>
    <partOfSpeech tag="noun"/>
    <pronunciation soundFile="KEEP-entry"/>
    <sense id="s-1">
      <definition definitionType="KEEP-first"><text>the side of a <collocateMarker>river</collocateMarker></text></definition>
      <example soundFile="KEEP-example"><text>We sat on the <headwordMarker>bank</headwordMarker>.</text></example>
      <example><text>The bank was steep.</text></example>
    </sense>
    <sense id="s-2">
      <example soundFile="KEEP-second"><text>The bank shut at four.</text></example>
    </sense>
  </entry>
  <entry id="shore">
    <headword>shore</headword>
    <partOfSpeech tag="noun"/>
    <pronunciation soundFile="KEEP-other"/>
    <sense id="s-3">
      <definition><text>land by the sea</text></definition>
    </sense>
  </entry>
  <relation type="synonyms">
    <member ref="s-1"/>
    <member ref="s-3"/>
  </relation>
</lexicographicResource>
