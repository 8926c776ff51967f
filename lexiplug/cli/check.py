"""`lexiplug check`."""

from collections import Counter
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..files.terminal import printable
from . import options
from .dictionary import open_dictionary
from .output import open_rows

if TYPE_CHECKING:
    from rich.text import Text

    from ..rules.checker import Finding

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
@click.option("--no-vocabulary", is_flag=True, help="Do without the saved one.")
@click.option("--save", is_flag=True, help="Keep these options as the dictionary's house rules.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if anything is found.")
@options.db
@options.lang
@options.device
@options.output_format
@options.output
def check(
    words: tuple[str, ...],
    ignore: tuple[str, ...],
    enable: tuple[str, ...],
    fewest_words: int | None,
    most_words: int | None,
    vocabulary: Path | None,
    no_vocabulary: bool,
    save: bool,
    strict: bool,
    db: Path | None,
    lang: str | None,
    device: str | None,
    output_format: str | None,
    output: Path | None,
) -> None:
    """Check a dictionary, or some of its words, against its house style.

    The codes: circular, derivative, mutual, form, too-short, too-long, vocabulary, duplicate,
    example, copied.

    \b
    lexiplug check --db mine.db -o faults.xlsx
    lexiplug check --db mine.db --ignore derivative --most-words 25 --save
    """
    from .. import api
    from ..rules.checker import check_rules, codes_in
    from ..rules.vocabulary import read_vocabulary
    from .progress import StatusLine

    with open_dictionary(db) as dictionary:
        settings = dictionary.settings
        ignored = dict.fromkeys((*settings.rules.ignored, *codes_in(*ignore)))
        changes: dict[str, Any] = {
            "ignored": tuple(code for code in ignored if code not in codes_in(*enable)),
            "fewest_words": fewest_words,
            "most_words": most_words,
            "vocabulary": read_vocabulary(vocabulary) if vocabulary else None,
        }
        if no_vocabulary:
            changes["vocabulary"] = ()
        given = {name: value for name, value in changes.items() if value is not None}
        rules = check_rules(replace(settings.rules, **given))
        if save:
            dictionary.save_settings(replace(settings, rules=rules))
        summary = (
            f"{rules.fewest_words} to {rules.most_words} words",
            f"vocabulary: {f'{len(rules.vocabulary):,} words' if rules.vocabulary else 'any'}",
            f"off: {', '.join(rules.ignored) or 'none'}. Entries: {dictionary.count():,}.",
        )
        click.echo(f"{'Saved the rules' if save else 'Rules'}: {'; '.join(summary)}", err=True)
    counts = Counter[str]()
    with (
        open_rows(output_format, output, columns=_COLUMNS, protect=[db, vocabulary]) as out,
        StatusLine() as status,
    ):
        path = dictionary.path
        for each in api.check(path, words, rules=rules, lang=lang, device=device, on_status=status):
            if not output:
                status.hide()
            counts[each.code] += 1
            out.write(asdict(each), rich=partial(_shown, each))
        status.hide()
        tally = ", ".join(f"{count:,} {code}" for code, count in counts.most_common())
        status.say(f"Found: {tally}." if counts else "Nothing found.")
    if strict and counts:
        raise SystemExit(1)


def _shown(finding: "Finding") -> "Text":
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
