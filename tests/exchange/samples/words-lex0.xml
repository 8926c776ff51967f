<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>KEEP-header</title></titleStmt>
      <publicationStmt><publisher/><availability><p/></availability></publicationStmt>
    </fileDesc>
    <profileDesc><langUsage><language role="objectLanguage" ident="en"/></langUsage></profileDesc>
  </teiHeader>
  <text>
    <body>
      <entry xml:id="bank" xml:lang="en">
        <form type="lemma"><orth>bank</orth><hyph>KEEP-entry</hyph></form>
        <gramGrp><gram type="pos">noun</gram></gramGrp>
        <sense xml:id="s-1" n="1">
          <def>the side of a
            <hi>river</hi></def>
          <cit type="example"><quote>We sat on the <ref type="oRef">bank</ref>.</quote><note>KEEP-example</note></cit>
          <cit type="example"><quote>The bank was steep.</quote></cit>
          <lbl>KEEP-first</lbl>
        </sense>
        <sense xml:id="s-2" n="2">
          <lbl>KEEP-second</lbl>
          <cit type="example"><quote>The bank shut at four.</quote></cit>
        </sense>
      </entry>
      <!-- KEEP-comment -->
      <entry xml:id="shore" xml:lang="en">
        <form type="lemma"><orth>shore</orth></form>
        <gramGrp><gram type="pos">noun</gram></gramGrp>
        <lbl>KEEP-other</lbl>
        <sense xml:id="s-3"><def>land by the sea</def></sense>
      </entry>
    </body>
  </text>
</TEI>
