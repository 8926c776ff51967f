"""`lexiplug suggest`."""

import os
from contextlib import ExitStack
from pathlib import Path

import click

from . import options

_INTERRUPTED = 130


@click.command()
@click.argument("corpus", nargs=-1, type=click.Path(path_type=Path))
@click.option("-w", "--word", "words", multiple=True, help="A headword; may be repeated.")
@click.option(
    "--words", "word_list", type=click.Path(path_type=Path), help="A file of headwords, one a line."
)
@click.option(
    "--limit", type=click.IntRange(1), default=3, show_default=True, help="Usages a word."
)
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
    limit: int,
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
    lexiplug suggest roman.txt --db house.db --save -o drafts.xlsx
    """
    if not db and (save or not corpus):
        need = "--save needs a dictionary:" if save else "Name a corpus file, or a dictionary with"
        raise click.UsageError(f"{need} --db FILE.")

    from ..api import open_drafter
    from ..corpus.selection import read_word_list
    from ..dictionary import Dictionary, StoredDraft
    from ..drafting import Request, agenda
    from ..drafting.limits import check_request
    from ..errors import LexiplugError
    from ..processes import is_main_process, process_count
    from .output import open_rows
    from .progress import Status
    from .results import COLUMNS, write_result

    wanted = [*words, *(read_word_list(word_list) if word_list else [])]
    is_new = bool(db and save and corpus and not db.exists())
    if process_count() > 1:
        server = server or "none"  # one server would do all the work
    if not is_main_process():
        output, output_format, save = Path(os.devnull), "jsonl", False
    with ExitStack() as stack:
        status = stack.enter_context(Status())
        out = stack.enter_context(
            open_rows(output_format, output, columns=COLUMNS, protect=[*corpus, word_list, db])
        )
        dictionary = stack.enter_context(Dictionary.open(db)) if db and not is_new else None
        if dictionary and not corpus:
            todo = agenda.from_dictionary(dictionary, wanted, limit, lang)
        else:
            todo = agenda.from_files(
                *(corpus, dictionary, wanted, limit, lang),
                lambda path, tokens: status(
                    f"Reading {path.name}", None, f"{tokens:,} words so far"
                ),
            )
        for word in todo.missing:
            status.say(f"Not found: {word}")
        if not todo.items:
            raise LexiplugError(
                f"There is nothing to draft. Check the spelling and the language ({todo.lang})."
                if todo.missing
                else "No word stands out in this corpus and lacks an entry. Name words with -w."
            )
        requests = [Request(item.usage, count) for item in todo.items]
        for request in requests:
            check_request(request)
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
            for item, result in zip(todo.items, results, strict=True):
                if save and dictionary:
                    drafts = StoredDraft.from_result(result, sense_id=item.sense_id, line=item.line)
                    saved += bool(dictionary.save_drafts(drafts))
                status.hide()
                write_result(out, result)
                status("Drafting", out.count / len(requests), f"{out.count} of {len(requests)}")
        except KeyboardInterrupt:
            status.say(f"Stopped. {out.count} of {len(requests)} usages were drafted and are kept.")
            raise SystemExit(_INTERRUPTED) from None
        finally:
            if save:
                status.say(f"Usages with new drafts to review in {db}: {saved}")
