"""`lexiplug define`."""

from pathlib import Path

import click

from ..usage import Usage
from . import options


@click.command()
@click.argument("word")
@click.argument("sentence")
@options.span
@click.option("--start", metavar="WORDS", default="", help="First words for the model to complete.")
@click.option("--gloss", metavar="TEXT", default="", help="Your rough wording, to be rewritten.")
@options.match
@options.db
@options.lang
@options.model
@options.device
@options.server
@options.drafts
@options.output_format
@options.output
def define(
    word: str,
    sentence: str,
    span: tuple[int, int] | None,
    start: str,
    gloss: str,
    match: bool,
    db: Path | None,
    lang: str | None,
    model: str | None,
    device: str | None,
    server: str | None,
    count: int,
    output_format: str | None,
    output: Path | None,
) -> None:
    """Draft definitions of a word as one sentence uses it.

    \b
    lexiplug define run "She ran the shop for years."
    lexiplug define can "I can open the can." --span 15-18
    lexiplug define run "She ran the shop." --gloss "be the boss of"
    """
    from ..api import open_drafter, open_senses
    from ..drafting import Request
    from ..drafting.limits import check_request
    from ..drafting.plan import PlannedUsage
    from ..senses.proposals import Proposal, by_usage, with_look_ups
    from .output import open_rows
    from .progress import StatusLine
    from .results import columns, write_result

    usage, match = typed_usage(word, sentence, span, lang, db), match and bool(db)
    request, proposal = Request(usage, count, start, gloss=gloss), Proposal((PlannedUsage(usage),))
    check_request(request)
    with open_rows(output_format, output, columns=columns(match=match), protect=[db]) as out:
        with StatusLine() as status:
            drafter = open_drafter(
                model, db=db, device=device, lang=usage.lang, server=server, on_status=status
            )
            if match:
                with open_senses(
                    db, model=model, device=device, server=server, on_status=status
                ) as finder:
                    (proposal,) = with_look_ups(by_usage(proposal.read, finder), finder)
            status("Drafting")
            (result,) = drafter.draft([request])
        write_result(out, proposal, result)


def typed_usage(
    word: str, sentence: str, span: tuple[int, int] | None, lang: str | None, db: Path | None
) -> Usage:
    from ..corpus.locate import usage_of
    from ..language.detection import detect_language

    expected = ""
    if db and not lang:
        from ..dictionary import Dictionary

        with Dictionary.open(db) as dictionary:
            expected = dictionary.settings.lang
        # Only English and French are told apart surely enough to overrule the dictionary.
        lang = None if expected in ("en", "fr") else expected
    return usage_of(word, sentence, lang or detect_language(f"{word} {sentence}", expected), span)
