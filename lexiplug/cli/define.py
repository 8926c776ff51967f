"""`lexiplug define`."""

from pathlib import Path

import click

from . import options


@click.command()
@click.argument("word")
@click.argument("sentence")
@click.option(
    "--span",
    metavar="START-END",
    help="Character offsets of the occurrence to define, from 0 and with END excluded.",
)
@click.option("--start", metavar="WORDS", default="", help="First words for the model to complete.")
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
    span: str | None,
    start: str,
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
    """
    from ..api import open_drafter
    from ..corpus.language import detect_language
    from ..corpus.locate import usage_of
    from ..drafting import Request
    from ..drafting.limits import check_request
    from ..files import parse_span
    from .output import open_rows
    from .progress import Status
    from .results import COLUMNS, write_result

    try:
        offsets = parse_span(span)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--span") from None
    expected = ""
    if db and not lang:
        from ..dictionary import Dictionary

        with Dictionary.open(db) as dictionary:
            expected = dictionary.settings.lang
        # Only English and French are told apart surely enough to overrule the dictionary.
        lang = None if expected in ("en", "fr") else expected
    lang = lang or detect_language(f"{word} {sentence}", expected)
    request = Request(usage_of(word, sentence, lang, offsets), count, start)
    check_request(request)
    with open_rows(output_format, output, columns=COLUMNS, protect=[db]) as out:
        with Status() as status:
            drafter = open_drafter(
                model, db=db, device=device, lang=lang, server=server, on_status=status
            )
            status("Drafting")
            (result,) = drafter.draft([request])
        write_result(out, result)
