"""Tools for words of any language: tags, tokens, folding, lemmas and parts of speech.

To add a language, or a fact about one, see `languages/`.
"""
