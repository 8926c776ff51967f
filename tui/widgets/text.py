"""Users' text on its way to the screen, and on its way in from the keyboard."""

import unicodedata

from textual.content import Content
from textual.widget import Widget

from lexiplug.files.terminal import printable

MUTED = "$text-muted"
KEY = "bold $accent"
KEYWORD = "bold $accent"


def literal(text: str, style: str = "") -> Content:
    """One line in which brackets and escape codes are only text."""
    return Content.styled(printable(text), style)


def inert(text: str) -> str:
    """Like `printable`, but line breaks stay."""
    return "\n".join(map(printable, text.replace("\r\n", "\n").replace("\r", "\n").split("\n")))


def typed(text: str) -> str:
    """Dead keys and pasted text may give a letter and its accent apart."""
    return unicodedata.normalize("NFC", text).strip()


def entitle(pane: Widget, title: str, subtitle: str = "") -> None:
    """Set a pane's captions only if they differ, as setting one redraws the whole pane."""
    for name, text in (("border_title", title), ("border_subtitle", subtitle)):
        if (getattr(pane, name) or "") != (caption := literal(text)).markup:
            setattr(pane, name, caption if text else None)


def joined(*parts: Content, by: str = " ") -> Content:
    """The parts that are not empty, with `by` between them."""
    return Content(by).join(part for part in parts if part)


def spread(left: Content, right: Content, width: int) -> Content:
    """`left` and `right` at the two ends of a line; `left` gives way."""
    room = max(width - right.cell_length - 1, 1)
    return left.truncate(room, ellipsis=True, pad=True) + " " + right


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 line" or "1,200 lines"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
