"""Draft a small glossary with the Python API. It writes three files in the current folder."""

from pathlib import Path

import lexiplug

drafter = lexiplug.open_drafter("compact")

result = lexiplug.define("run", "She ran the shop for years.", drafter=drafter)
print(f"run: {result.drafts[0].text}")

corpus = Path("harbour.txt")
corpus.write_text("They moored the boat at dusk. The ship carried a cargo of salt.", "utf-8")

with lexiplug.Dictionary.open("glossary.db", create=True, lang="en") as dictionary:
    for result in lexiplug.suggest(corpus, ["moor", "cargo"], drafter=drafter):
        # They wait in the app's review queue: an editor decides what becomes a definition.
        dictionary.save_drafts(lexiplug.StoredDraft.from_result(result))
        print(f"{result.usage.headword}: {result.drafts[0].text if result.drafts else result.note}")
    lexiplug.export_file(dictionary, Path("glossary.csv"), drafts=True, overwrite=True)
