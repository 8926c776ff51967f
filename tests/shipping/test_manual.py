"""The manual against the product: its commands, options, variables and links."""

import re
import runpy
import shlex
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import click
import pytest
from markdown_it import MarkdownIt

from lexiplug.cli.main import main

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
REFERENCE = ROOT / "docs/commands.md"
MANUAL = [README, *sorted((ROOT / "docs").glob("*.md"))]
OTHER_PAGES = [
    ROOT / "CHANGELOG.md",
    *sorted(ROOT.glob("benchmarks/**/*.md")),
    *sorted(ROOT.glob("lexiplug/*/starters/*/README.md")),
]
COMMAND = re.compile(r"(?:^\$ |^|-m )lexiplug (\S.*)")
OPTION = re.compile(r"(?<![\w-])(?:--[a-z][a-z-]*|-[a-z]\b)")


def page_name(page):
    return str(page.relative_to(ROOT))


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def code_in(page):
    """Each line of a code block, and each span of code in the prose."""
    for token in tokens(page):
        if token.type == "code_inline" or (token.type == "fence" and token.info != "python"):
            yield from (line.strip() for line in token.content.replace("\\\n", " ").splitlines())


@cache
def source_in(*folders):
    files = (file for folder in folders for file in ROOT.glob(f"{folder}/**/*.py"))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def subcommands(command):
    if not isinstance(command, click.Group):
        return {}
    context = click.Context(command)
    return {name: command.get_command(context, name) for name in command.list_commands(context)}


@cache
def commands():
    return subcommands(main)


def options_of(command):
    shown = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    return {name: each for each in shown for name in each.opts + each.secondary_opts}


def all_options(command):
    return set(options_of(command)).union(*map(all_options, subcommands(command).values()))


def faults_in(arguments):
    """What `lexiplug` would not know in these arguments: commands, options and choices."""
    # Two spaces start a remark, and square brackets enclose what is optional.
    words = shlex.split(re.sub(r"[][]", "", arguments.split("  ")[0]), comments=True)
    if not words or words[0] in ("--help", "--version"):
        return
    name = "edit" if words[0].startswith("-") else words.pop(0)
    if not (command := commands().get(name)):
        yield name
        return
    if isinstance(command, click.Group) and words and not words[0].startswith("-"):
        name = words.pop(0)
        if not (command := subcommands(command).get(name)):
            yield name
            return
    known = options_of(command)
    for word, value in zip(words, [*words[1:], ""], strict=False):
        if not OPTION.fullmatch(word) or word == "--help":
            continue
        if word not in known:
            yield word
        elif value and value not in getattr(known[word].type, "choices", [value]):
            yield f"{word} {value}"


def anchors(page):
    """The headings, as GitHub spells them in a link."""
    found = tokens(page)
    titles = [found[at + 1] for at, token in enumerate(found) if token.type == "heading_open"]
    texts = ("".join(part.content for part in title.children) for title in titles)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def local_links(page):
    """Each link or picture in the repository: as written, its file, and its anchor."""
    for token in tokens(page):
        address = token.attrGet("href") or token.attrGet("src")
        if address and not (parts := urlsplit(address)).scheme:
            file = (page.parent / unquote(parts.path)).resolve() if parts.path else page
            yield address, file, unquote(parts.fragment)


def test_the_command_reference_is_current():
    expected = runpy.run_path(str(REFERENCE.with_suffix(".py")))["page"]()
    assert REFERENCE.read_text(encoding="utf-8") == expected, "Run `make docs`."


@pytest.mark.parametrize("page", MANUAL, ids=page_name)
def test_its_command_lines_exist(page):
    lines = [found[1] for code in code_in(page) if (found := COMMAND.search(code))]
    assert [(line, fault) for line in lines for fault in faults_in(line)] == []


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ("defin run", "defin"),
        ("corpus find run", "find"),
        ("corpus search run --save", "--save"),
        ("suggest novel.txt --by word", "--by word"),
        ("--db house.db [--port 1]", "--port"),
    ],
)
def test_a_wrong_command_line_would_be_noticed(arguments, fault):
    assert list(faults_in(arguments)) == [fault]


@pytest.mark.parametrize("page", MANUAL, ids=page_name)
def test_the_options_in_its_prose_exist(page):
    """`--save` must be some command's, and `suggest --save` that command's."""
    anywhere = all_options(main) | {"--help"}
    anywhere |= set(OPTION.findall(source_in("benchmarks")))  # which the manual also runs
    unknown = []
    for span in (token.content for token in tokens(page) if token.type == "code_inline"):
        first = span.split(" ")[0]
        if first in commands() or OPTION.fullmatch(first):
            known = all_options(commands()[first]) if first in commands() else anywhere
            unknown += [span for name in OPTION.findall(span) if name not in known]
    assert unknown == []


def test_its_variables_and_make_targets_exist():
    code = "\n".join(line for page in MANUAL for line in code_in(page))
    source = source_in("lexiplug", "trainer", "tui")
    variables = re.compile(r"LEXIPLUG_[A-Z_]+")
    assert set(variables.findall(code)) - set(variables.findall(source)) == set()
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    named = re.findall(r"^make ([\w-]+)(?: +[#A-Z].*)?$", code, re.MULTILINE)
    assert {"demo", "test"} <= set(named) <= set(targets)


@pytest.mark.parametrize("page", MANUAL + OTHER_PAGES, ids=page_name)
def test_its_links_lead_somewhere(page):
    broken = [
        address
        for address, file, anchor in local_links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {file for _, file, _ in local_links(README)} | {README}
    assert {*MANUAL, ROOT / "NOTICE", ROOT / "CHANGELOG.md"} - linked == set()
