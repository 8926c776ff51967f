"""Retraining: from a dictionary to a model that writes like it."""

import gc
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from lexiplug.drafting import Request
from lexiplug.drafting.conventions import conventions_of
from lexiplug.drafting.local import LocalDrafter
from lexiplug.drafting.models import UNFINISHED, DictionaryModels, report_beside
from lexiplug.errors import InputError
from lexiplug.files.atomic import permissions_of, write_text
from lexiplug.model.backbones import OnStatus
from lexiplug.model.folder import CARD, CONFIG, VOCABULARY, WEIGHTS
from lexiplug.model.memorised import MEMORISED, MemorisedDefinitions
from lexiplug.processes import is_main_process
from lexiplug.selector.by_language import Selectors
from lexiplug.selector.config import SELECTOR

from ..evaluation.measures import Scorer
from ..selector.run import retrain_selector
from ..training.checkpoint import CHECKPOINT, read_position
from ..training.loop import StepReport, start_training
from .card import retrained_model_card
from .comparison import Comparison, compare
from .comparison_page import comparison_page
from .plan import RetrainOptions, RetrainPlan, make_plan
from .rows import EXAMPLE

_SAMPLES = 2
_SAMPLINGS = 4


@dataclass(frozen=True)
class Callbacks:
    """Where a run reports its current stage, each training step, and lines for the user."""

    on_status: OnStatus
    on_step: Callable[[StepReport], None]
    say: Callable[[str], None]


def train_on_dictionary(
    models: DictionaryModels,
    out: Path,
    options: RetrainOptions,
    callbacks: Callbacks,
    *,
    resume: bool,
    device: str | None,
) -> Comparison | None:
    """Train into `out`, judge the model, and make it the default if it wins.

    Only the main process judges; the others return None.
    """
    if resume:
        plan = _stored_plan(out)
        plan.training = plan.training.lasting(options.minutes)
    else:
        plan = make_plan(models, out.name, options, callbacks.on_status, callbacks.say)
    for line in plan.rows.summary():
        callbacks.say(line)
    scorer = Scorer(plan.rows.held_out, callbacks.on_status)  # a failed download should come early
    if not (out / WEIGHTS).exists():
        _train(plan, models, out, device, callbacks)
        gc.collect()  # the models to compare need its memory
    if not is_main_process():
        return None

    in_sentences = [row for row in plan.rows.train if row.usage.source == EXAMPLE]
    callbacks.say(
        retrain_selector(in_sentences, plan.rows.lang, plan.start, out, device, callbacks.on_status)
    )
    at = read_position(out / CHECKPOINT)
    if at.rows_seen < len(plan.rows.train):
        callbacks.say(
            f"There was time for {at.rows_seen:,} of the {len(plan.rows.train):,} rows. "
            "More minutes would teach it more."
        )
    comparison = compare(
        plan.baseline,
        out,
        scorer=scorer,
        conventions=conventions_of(models.dictionary),
        device=device,
        on_status=callbacks.on_status,
    )
    write_text(out / CARD, retrained_model_card(plan, at, comparison))
    page = comparison_page(comparison, plan.rows.summary(), at.losses)
    write_text(report_beside(out), page, permissions=permissions_of(out))
    (out / UNFINISHED).unlink()
    (out / CHECKPOINT).unlink()
    if not comparison.reason_to_reject:
        if plan.baseline and not models.chosen:
            models.use(str(plan.baseline))  # what a roll-back returns to
        models.use(str(out))
    return comparison


def check_folder(out: Path, *, resume: bool, afresh: bool) -> None:
    """Refuse to lose a model or an unfinished run, unless `afresh` gives the run up."""
    unfinished = (out / UNFINISHED).exists()
    if resume and not unfinished:
        raise InputError(out, "there is no run to resume. Start a new one.").see("resume")
    if unfinished and afresh:
        for file in (WEIGHTS, CONFIG, VOCABULARY, MEMORISED, CARD, CHECKPOINT, UNFINISHED):
            (out / file).unlink(missing_ok=True)
        shutil.rmtree(out / SELECTOR, ignore_errors=True)
    elif unfinished and not resume:
        raise InputError(out, "it holds an unfinished run. Resume it, or start afresh.").see(
            "resume", "afresh"
        )
    elif not unfinished and out.is_dir() and any(out.iterdir()):
        raise InputError(out, "it is not empty. Choose another folder.").see("out")
    elif not unfinished and report_beside(out).exists():
        raise InputError(
            report_beside(out), "the report would replace it. Move it, or choose another folder."
        ).see("out")


def _stored_plan(out: Path) -> RetrainPlan:
    try:
        return RetrainPlan.model_validate_json((out / UNFINISHED).read_bytes())
    except ValidationError:
        raise InputError(out / UNFINISHED, "damaged. Start the run afresh.").see("afresh") from None


def _train(
    plan: RetrainPlan, models: DictionaryModels, out: Path, device: str | None, callbacks: Callbacks
) -> None:
    # Only the parent's: the dictionary's own wording needs no warning.
    inherited = MemorisedDefinitions.read(plan.start)
    trainer = start_training(
        plan.config,
        plan.rows.train,
        plan.training,
        out / CHECKPOINT,
        start=plan.start,
        device=device,
        on_status=callbacks.on_status,
    )
    model = trainer.model
    if is_main_process():
        models.make_private(out)
        write_text(out / UNFINISHED, plan.model_dump_json())
        inherited.write(out)

    samples = [Request(row.usage) for row in plan.rows.held_out[:_SAMPLES]]
    drafter = LocalDrafter(model, selectors=Selectors(plan.start, device, callbacks.on_status))
    shown = int(trainer.progress * _SAMPLINGS)

    def on_step(report: StepReport) -> None:
        nonlocal shown
        callbacks.on_step(report)
        if shown < int(report.progress * _SAMPLINGS) < _SAMPLINGS and is_main_process():
            shown = int(report.progress * _SAMPLINGS)
            for result in drafter.draft(samples):
                text = result.drafts[0].text if result.drafts else "(no draft)"
                callbacks.say(f"At {report.progress:.0%}, {result.usage.headword}: {text}")

    trainer.train(on_step)
    if is_main_process():
        model.save(out)
