"""A small dictionary and corpus in which the senses are plain to see."""

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary, Entry, Sense

MONEY = "a business that keeps money for its customers and makes loans"
RIVER = "the sloping land along the side of a river"
MONEY_LINES = [
    "The bank refused to lend her the money.",
    "She paid the cheque into the bank on Monday.",
    "The bank charges high interest on its loans.",
    "He opened a savings account at the bank.",
]
RIVER_LINES = [
    "We sat on the grassy bank of the river.",
    "The boat drifted toward the muddy bank of the stream.",
    "Willows grow along the bank beside the water.",
]
OTHERS = {
    "shore": "the land along the edge of a sea, lake or wide river",
    "kettle": "a container in which water is boiled",
    "whisper": "to speak very softly",
    "lender": "a person or firm that lets others borrow money",
}


def write_words(path, bank=(MONEY, RIVER), others=OTHERS, title="House"):
    text = path.with_suffix(".txt")
    text.write_text("\n\n".join(MONEY_LINES + RIVER_LINES))
    with Dictionary.open(path, create=True, lang="en", title=title) as dictionary:
        entries = [Entry(word, "", (Sense(text),)) for word, text in others.items()]
        entries += [Entry("bank", "noun", tuple(map(Sense, bank)))] if bank else []
        dictionary.save_all(entries, "Fill")
        Corpus(dictionary).add([text], lang="en")
    return path
