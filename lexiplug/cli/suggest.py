"""`lexiplug suggest`."""

import os
from contextlib import ExitStack
from pathlib import Path

import click

from . import options

_INTERRUPTED = 130
_USAGES, _LINES_TO_GROUP = 3, 200
_LINES_TO_SIFT, _WORDS_TO_SIFT = 30, 60


@click.command()
@click.argument("corpus", nargs=-1, type=click.Path(path_type=Path))
@click.option("-w", "--word", "words", multiple=True, help="A headword; may be repeated.")
@click.option(
    "--words", "word_list", type=click.Path(path_type=Path), help="A file of headwords, one a line."
)
@click.option("--limit", type=click.IntRange(1), help="Usages a word: 3, or 200 with --by sense.")
@click.option(
    "--by",
    type=click.Choice(["usage", "sense"], case_sensitive=False),
    default="usage",
    help="sense: group each word's lines, and draft from each group.",
)
@click.option("--new", "only_new", is_flag=True, help="Only what --db lacks: senses and words.")
@options.match
@click.option("--save", is_flag=True, help="Put the drafts in the review queue of --db.")
@options.db
@options.lang
@options.model
@options.device
@options.server
@options.drafts
@options.output_format
@options.output
def suggest(
    corpus: tuple[Path, ...],
    words: tuple[str, ...],
    word_list: Path | None,
    limit: int | None,
    by: str,
    only_new: bool,
    match: bool,
    save: bool,
    db: Path | None,
    lang: str | None,
    model: str | None,
    device: str | None,
    server: str | None,
    count: int,
    output_format: str | None,
    output: Path | None,
) -> None:
    """Draft definitions for the words of a corpus.

    With no word, takes the 20 most characteristic ones that the dictionary lacks. A file of ready
    usages is drafted whole. With no corpus, drafts for the senses of --db that have an example and
    no definition, or else for words of its own corpus.

    \b
    lexiplug suggest novel.txt -w run -w "give up"
    lexiplug suggest novel.txt -w manner --by sense
    lexiplug suggest roman.txt --db house.db --save -o drafts.xlsx
    """
    if not db and (save or not corpus):
        need = "--save needs a dictionary:" if save else "Name a corpus file, or a dictionary with"
        raise click.UsageError(f"{need} --db FILE.")

    if only_new and not (db and match):
        raise click.UsageError("--new compares with a dictionary: give --db FILE.")

    from ..api import open_drafter, open_senses
    from ..corpus.selection import read_word_list
    from ..dictionary import Dictionary
    from ..drafting import plan
    from ..drafting.limits import check_usage
    from ..errors import LexiplugError
    from ..processes import is_main_process, process_count
    from ..senses import proposals
    from .output import open_rows
    from .progress import StatusLine
    from .results import columns, write_result

    wanted = [*words, *(read_word_list(word_list) if word_list else [])]
    is_new = bool(db and save and corpus and not db.exists())
    by_sense, match = by == "sense", match and bool(db) and (only_new or not is_new)
    limit = limit or (_LINES_TO_GROUP if by_sense else _USAGES)
    lines = max(limit, _LINES_TO_SIFT) if only_new else limit
    known = _WORDS_TO_SIFT if only_new else 0
    if process_count() > 1:
        server = server or "none"  # one server would do all the work
    if not is_main_process():
        output, output_format, save = Path(os.devnull), "jsonl", False
    with ExitStack() as stack:
        status = stack.enter_context(StatusLine())
        out = stack.enter_context(
            open_rows(
                output_format,
                output,
                columns=columns(match=match, by_sense=by_sense),
                protect=[*corpus, word_list, db],
            )
        )
        dictionary = stack.enter_context(Dictionary.open(db)) if db and not is_new else None
        if dictionary and not corpus:
            todo = plan.from_dictionary(
                dictionary, wanted, lines, lang, known=known, corpus_only=by_sense or only_new
            )
        else:
            todo = plan.from_files(
                *(corpus, dictionary, wanted, lines, lang),
                lambda path, tokens: status(
                    f"Reading {path.name}", None, f"{tokens:,} words so far"
                ),
                known=known,
            )
        for word in todo.missing:
            status.say(f"Not found: {word}")
        if not todo.items:
            raise LexiplugError(
                f"There is nothing to draft. Check the spelling and the language ({todo.lang})."
                if todo.missing
                else "No word stands out in this corpus and lacks an entry. Name words with -w."
            )
        for item in todo.items:
            check_usage(item.usage)
        against = db if dictionary and match else None
        with open_senses(
            against, model=model, device=device, server=server, on_status=status
        ) as finder:
            if by_sense:
                planned = proposals.by_sense(todo.items, finder, match=match)
            else:
                planned = proposals.by_usage(todo.items, finder if match else None)
            planned = proposals.only_new(planned, limit, finder) if only_new else planned
            planned = proposals.with_look_ups(planned, finder)
            if any(each.fit and not each.fit.match for each in planned) and (
                unread := finder.unread(todo.lang)
            ):
                status.say(
                    f"{unread:,} definitions are left out until `lexiplug lookup` has read them."
                )
        del finder  # and its encoder, before the model loads
        if not (requests := [each.request(count) for each in planned]):
            return status.say("No line stands out as a new sense or a new word.")
        drafter = open_drafter(
            model,
            db=db if dictionary else None,
            device=device,
            lang=todo.lang,
            server=server,
            on_status=status,
        )
        if db and is_new and save:
            dictionary = stack.enter_context(Dictionary.open(db, create=True, lang=todo.lang))

        if process_count() > 1:
            from ..drafting.sharding import draft_sharded

            results = draft_sharded(drafter, requests, device)
        else:
            results = drafter.draft(requests)
        saved = 0
        try:
            status("Drafting", 0)
            for each, result in zip(planned, results, strict=True):
                if save and dictionary:
                    saved += bool(dictionary.save_drafts(each.drafts_in(result)))
                status.hide()
                write_result(out, each, result)
                status("Drafting", out.count / len(requests), f"{out.count} of {len(requests)}")
        except KeyboardInterrupt:
            status.say(f"Stopped. {out.count} of {len(requests)} usages were drafted and are kept.")
            raise SystemExit(_INTERRUPTED) from None
        finally:
            if save:
                status.say(f"Usages with new drafts to review in {db}: {saved}")
