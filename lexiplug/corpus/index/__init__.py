"""The positional index: `build` writes it and `query` reads it. `corpus.hits` packs its postings.

A file is cut into segments of 2^18 tokens. A token's position is its segment's number and its
place there, and a sentence's id is the position of its first token. The tables are:

- `corpus_source`, `corpus_document`, `corpus_sentence`: files, citations and text;
- `corpus_term`: each folded form, with any lemma and tag that its file gave;
- `corpus_reading`: from a lemma or form to its terms, with the likelihood and part of speech
  after each kind of word;
- `corpus_posting`: a term's occurrences in a segment;
- `corpus_segment`: the segment's terms in order, for sorting and collocates.

A posting carries its score as an example, so ranking every hit of "the" is array arithmetic, and
only a page's sentences are read. Searching loads no word list. Character spans come from cutting
the sentence into tokens again, so a change to tokens or folding needs a migration that reindexes.
"""
