"""`lexiplug check`."""

from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..files.terminal import printable
from . import options
from .output import open_rows
from .project import open_project, require_db

if TYPE_CHECKING:
    from rich.text import Text

    from ..dictionary import Rules
    from ..rules.findings import Finding

_COLUMNS = ("headword", "pos", "sense", "code", "message", "text")


@click.command()
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option(
    "--ignore", multiple=True, metavar="CODE", help="Switch a check off; may be repeated."
)
@click.option("--enable", multiple=True, metavar="CODE", help="Switch one on again.")
@click.option("--fewest-words", type=click.IntRange(0), help="In a definition.")
@click.option("--most-words", type=click.IntRange(1), help="In a definition.")
@click.option(
    "--vocabulary", type=click.Path(path_type=Path), help="The defining words, one a line."
)
@click.option("--encoding", metavar="NAME", help="Of that file; by default it is detected.")
@click.option("--no-vocabulary", is_flag=True, help="Do without the saved one.")
@click.option("--save", is_flag=True, help="Keep these options as the dictionary's house rules.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if anything is found.")
@options.db
@options.lang
@options.device
@options.server
@options.output_format
@options.output
def check(
    words: tuple[str, ...],
    ignore: tuple[str, ...],
    enable: tuple[str, ...],
    fewest_words: int | None,
    most_words: int | None,
    vocabulary: Path | None,
    encoding: str | None,
    no_vocabulary: bool,
    save: bool,
    strict: bool,
    output_format: str | None,
    output: Path | None,
    **settings: Any,
) -> None:
    """Check a dictionary, or some of its words, against its house style.

    The codes: circular, derivative, mutual, form, too-short, too-long, vocabulary, duplicate,
    example, copied.

    \b
    lexiplug check --db mine.db -o faults.xlsx
    lexiplug check --db mine.db --ignore derivative --most-words 25 --save
    """
    require_db(settings["db"])
    counts = Counter[str]()
    with (
        open_rows(output_format, output, columns=_COLUMNS) as out,
        open_project(**settings) as (project, status),
    ):
        rules = project.edit_rules(
            ignore=ignore,
            enable=enable,
            fewest_words=fewest_words,
            most_words=most_words,
            vocabulary=() if no_vocabulary else vocabulary,
            encoding=encoding,
            save=save,
        )
        heading = "Saved the rules" if save else "Rules"
        status.say(f"{heading}: {_summary(rules)}. Entries: {project.dictionary.count():,}.")
        for each in project.check(words, rules=rules):
            if not output:
                status.hide()
            counts[each.code] += 1
            out.write(asdict(each), rich=partial(_shown, each))
        status.hide()
        tally = ", ".join(f"{count:,} {code}" for code, count in counts.most_common())
        status.say(f"Found: {tally}." if counts else "Nothing found.")
    if strict and counts:
        raise SystemExit(1)


def _summary(rules: Rules) -> str:
    vocabulary = f"{len(rules.vocabulary):,} words" if rules.vocabulary else "any"
    length = f"{rules.fewest_words} to {rules.most_words} words"
    return f"{length}; vocabulary: {vocabulary}; off: {', '.join(rules.ignored) or 'none'}"


def _shown(finding: Finding) -> Text:
    from rich.text import Text

    return Text.assemble(
        (printable(finding.headword), "bold cyan"),
        (
            f" {printable(f'{finding.pos} {finding.sense}'.strip())}  ",
            "dim",
        ),
        (finding.code, "yellow"),
        f"  {printable(finding.message)}\n",
        (f"    {printable(finding.text)}", "italic"),
    )
