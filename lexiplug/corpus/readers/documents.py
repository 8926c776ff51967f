"""Web pages and Markdown: their prose, without markup, code or navigation."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import islice

from lexiplug.language.languages.base import word_set

from .base import Document, NumberedLine, ReadJob, Sentence
from .plain import paragraph_sentences

_NO_PROSE = word_set(
    "script style noscript template svg math nav footer button select textarea iframe pre rt rp"
)
_INLINE = word_set(
    "a abbr b bdi bdo big cite code data del dfn em font i img ins kbd mark q ruby s samp small "
    "span strike strong sub sup time tt u var wbr"
)
_HTML = re.compile(r"(?i)<(!doctype html|html|body)[\s>]")
_TAGS = re.compile(r"(?i)</(p|div|doc|span|li|h[1-6]|a|b|i|em|strong)>")
_FRONT_MATTER = re.compile(r"(?s)\s*---\s*\n(\w+:.*?)\n(?:---|\.\.\.)[ \t]*\n")
_MARKDOWN = (
    r"\w\]\([\w./:#-]+[./][^\s)]*\)",
    r"(?m)^```",
    r"(?m)^#{1,6} \w",
    r"(?<!\*)\*\*\w[^*\n]*\*\*",
)


def is_html(start: str) -> bool:
    """Whether a file that starts so calls itself a web page."""
    return bool(_HTML.search(start))


def has_tags(start: str) -> bool:
    """Whether it is a piece of one: it opens with a tag, or has more than prose would quote."""
    return len(_TAGS.findall(start)) >= (1 if start.startswith("<") else 4) or bool(
        re.match(r"<doc [^<>]*>", start)
    )


def is_markdown(start: str) -> bool:
    """Whether a file that starts so has Markdown's front matter, or two kinds of its marks."""
    kinds = sum(bool(re.search(mark, start)) for mark in _MARKDOWN)
    return kinds >= 2 or bool(_FRONT_MATTER.match(start))


def read_html(job: ReadJob) -> Iterator[Sentence]:
    """The page's title and author are cited."""
    page = _Page()
    lines = job.lines()
    while block := "".join(text for _, text in islice(lines, 1_000)):
        page.feed(block)
        yield from page.take_sentences(job.lang)
    page.close()
    yield from page.take_sentences(job.lang)


def read_markdown(job: ReadJob) -> Iterator[Sentence]:
    """The title, author and date of the front matter are cited."""
    from markdown_it import MarkdownIt

    text = "".join(line for _, line in job.lines())
    document = Document()
    if front := _FRONT_MATTER.match(text):
        given = dict(re.findall(r"(?m)^(title|author|date): *['\"]?(.*?)['\"]? *$", front[1]))
        document = Document(given.get("title", ""), given.get("author", ""), given.get("date", ""))
        text = "\n" * front[0].count("\n") + text[front.end() :]
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for block in parser.parse(text):
        first_line = block.map[0] + 1 if block.map else 1
        if block.type == "html_block":
            page = _Page()
            page.feed("\n" * (first_line - 1) + block.content)
            page.close()
            page.document = document
            yield from page.take_sentences(job.lang)
        elif block.type == "inline":
            shown = "".join(
                "\n" if part.type.endswith("break") else part.content
                for part in block.children or ()
                if part.type not in ("image", "html_inline")
            )
            lines = enumerate(shown.split("\n"), first_line)
            yield from paragraph_sentences(lines, job.lang, document)


class _Page(HTMLParser):
    """Gathers the paragraphs of a page as it is fed."""

    def __init__(self) -> None:
        super().__init__()
        self.document = Document()
        self._paragraphs: list[list[NumberedLine]] = [[]]
        self._hiding: list[str] = []
        self._is_title = False

    def take_sentences(self, lang: str) -> Iterator[Sentence]:
        """Those of the paragraphs that have ended since the last call."""
        *ended, unfinished = self._paragraphs
        self._paragraphs = [unfinished]
        for lines in ended:
            yield from paragraph_sentences(lines, lang, self.document)

    def close(self) -> None:
        super().close()
        self._paragraphs.append([])

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = dict(attrs)
        if tag == "meta" and named.get("name") == "author":
            self.document = self.document._replace(author=named.get("content") or "")
        if tag in _NO_PROSE:
            self._hiding.append(tag)
        self._is_title = tag == "title" and not self._hiding
        self._part(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._hiding:  # which also closes any that were left open inside it
            del self._hiding[self._hiding.index(tag) :]
        elif tag == "ruby":  # the end tags of its readings are optional
            self._hiding = [each for each in self._hiding if each not in ("rt", "rp")]
        self._is_title = False
        self._part(tag)

    def handle_data(self, data: str) -> None:
        if self._is_title:
            self.document = self.document._replace(title=" ".join(data.split()))
        elif not self._hiding:
            self._add(data)

    def _part(self, tag: str) -> None:
        if tag == "br":
            self._add(" ")
        elif tag not in _INLINE and tag not in ("rt", "rp") and self._paragraphs[-1]:
            self._paragraphs.append([])

    def _add(self, data: str) -> None:
        lines = self._paragraphs[-1]
        first, *others = data.split("\n")
        line = self.getpos()[0]
        if lines:  # a tag may stand inside a word
            lines[-1] = (lines[-1][0], lines[-1][1] + first)
        else:
            lines.append((line, first))
        lines += enumerate(others, line + 1)
