"""Turns a gloss that was cut out of a wiki page into a plain definition and its labels."""

import html
import re

_CAPTION = r"(?:(?:thumb|vignette|miniature)\s*\||alt=)"
_LEADING_CAPTION = re.compile(
    # A picture's caption ends at its closing brackets, or else at the number of its sense.
    rf"^(?:\S*\|)?{_CAPTION}(?:.*\]\]|.*?\((?:sens [^)]*|\d+)\)\.?(?= [A-ZÀ-Ý]))"
)
_TEMPLATE_WITH_TEXT = re.compile(r"\{\{(?:w|lien)\|(?:[^{}|]*\|)?([^{}|=]*)\}\}")
_TEMPLATE = re.compile(r"\{\{[^{}]*\}\}")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_FOOTNOTE_LINK = re.compile(r"\[?https?://")
_GLUED_FOOTNOTE = re.compile(r"(?:(?<=[a-zà-ÿ]{3})|(?<=\d{4})|(?<=[).]))(?=[A-ZÀ-Ý])")
_TAIL = re.compile(rf"(?:{_CAPTION}|\{{\{{|<!--|<ref|#\*|\(?→ ?[Vv]oir|●).*")
_LEFTOVERS = re.compile(r"\[\[|\]\]|\}\}|</?[a-z]+ ?/?>|\([\s,;]*\)|«\s*»|^\\[^\\]+\\")
_LEADING_PUNCTUATION = re.compile(r"^(?:[\s,;:*#—–]|\.(?!\w))+")
_LEADING_LABEL = re.compile(r"\(([^()]{1,60})\)[\s,:]+(?=\S)")
_PART_OF_DEFINITION = re.compile(
    r"(?:of|used|usually|often|sometimes|especially|followed|with|en parlant|avec|suivi|d[eu])\b"
    r"|d[’']|\d",
    re.IGNORECASE,
)
_LONGEST_LABEL = 4
"""In words. Longer brackets are part of the definition."""
_SENTENCE_END = re.compile(r"(?<=[\w)»]\.) (?=[A-ZÀ-Ý—])")
# Where a template was removed, French grammar shows the gap: "Quartier de .", "servant d’ ou".
_GAP = re.compile(
    r"\b(?:de|du|des|le|la|les|un|une|à|au|aux|en|par|pour|dans|sur|et|ou|que|comme|avec|est"
    r"|voir|appelée?|nommée?|symbole|dit|formule|brute) [.,)](?![\w.])"
    r"|\b(?:de|du|des) (?:;|$|et |ou (?!d[eu’']))"
    r"|\b[dl][’'](?: |[.,)]|$)",
    re.IGNORECASE,
)
_WHOLE_CLAUSES = re.compile(r"(?!(?:Dans|En|Chez|Selon|Par) )([^(]+ [^(]*\w)(?:, | ; | \()")
_NO_DEFINITION = re.compile(r"Définition manquante|Exemple d’utilisation manquant")


def clean_wiki_gloss(gloss: str) -> str:
    """A French gloss without markup, captions and footnotes; empty if too little of it is left."""
    if gloss.startswith("#") or _NO_DEFINITION.search(gloss):
        return ""
    text = _without_markup(html.unescape(gloss))
    text = _LEADING_PUNCTUATION.sub("", " ".join(text.split()))
    text = _without_gaps(text)
    text = re.sub(r"(?: ?,)+(?= ?[,.;])| (?=[,.](?:\s|$))", "", text)
    text = re.sub(r"(?:(?<!\.)\.| ?:)\.$", ".", text).rstrip(" ,;:—(")
    return text if any(map(str.isalpha, text)) else ""


def split_labels(gloss: str) -> tuple[str, tuple[str, ...]]:
    """The definition, and the labels that stood before it, as in "(Marine) (Vieilli) Cordage."."""
    labels: list[str] = []
    while bracket := _LEADING_LABEL.match(gloss):
        parts = [part.strip() for part in bracket[1].split(",") if part.strip()]
        if any(_PART_OF_DEFINITION.match(p) or len(p.split()) > _LONGEST_LABEL for p in parts):
            break
        labels += parts
        gloss = gloss[bracket.end() :]
    return gloss, tuple(labels)


def _without_markup(text: str) -> str:
    text = _LEADING_CAPTION.sub("", text)
    text = _TEMPLATE_WITH_TEXT.sub(r"\1", text)
    text = _TEMPLATE.sub("", _TEMPLATE.sub("", text))  # twice, for one within another
    text = _WIKI_LINK.sub(r"\1", _TAIL.sub("", text))
    if link := _FOOTNOTE_LINK.search(text):
        # The footnote's author and title come before its link, joined to the last word.
        text = _GLUED_FOOTNOTE.split(text[: link.start()])[0]
    return _LEFTOVERS.sub("", text)


def _without_gaps(text: str) -> str:
    """Up to the sentence or clause in which a word is missing."""
    gap = _GAP.search(text)
    if not gap:
        return text
    *sentences, broken = _SENTENCE_END.split(text[: gap.end()])
    if sentences:
        return " ".join(sentences)
    clauses = _WHOLE_CLAUSES.match(broken)
    return f"{clauses[1]}." if clauses else ""
