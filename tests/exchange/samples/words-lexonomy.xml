<mine title='KEEP-header'>
<entry lxnm:entryID='1' xmlns:lxnm='http://www.lexonomy.eu/'><headword xml:space="preserve">bank</headword><partOfSpeech>noun</partOfSpeech><flag>KEEP-entry</flag><sense><definition>the side of a <i>river</i></definition><example by='KEEP-example'>We sat on the <h>bank</h>.</example><example>The bank was steep.</example><image>KEEP-first</image></sense><sense><example>The bank shut at four.</example><image>KEEP-second</image></sense></entry>
<entry lxnm:entryID='2' xmlns:lxnm='http://www.lexonomy.eu/'><headword>shore</headword><partOfSpeech>noun</partOfSpeech><flag>KEEP-other</flag><sense><definition>land by the sea</definition></sense></entry>
</mine>
