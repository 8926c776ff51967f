"""Tools for words of any language: tags, tokens, folding, lemmas and parts of speech."""
