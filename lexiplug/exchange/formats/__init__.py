"""The built-in dictionary formats, one to a module.

To add one, write a module here and list it under "lexiplug.formats" in pyproject.toml. Start from
`XmlFormat` (see lift.py), `TreeFormat` for another nested syntax (nvh.py), `TableFormat` for rows
(jsonl.py), or a bare `Format` (wiktextract.py). docs/formats.md has the steps.
"""
