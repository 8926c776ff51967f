"""The models that a dictionary can draft with, and its choice among them."""

from dataclasses import dataclass
from pathlib import Path

from ..drafting.limits import check_language
from ..drafting.models import UNFINISHED, DictionaryModels
from ..model.folder import DEFAULT_MODEL, find_model, read_config, starter_names
from .drafters import resolve_model
from .project import Project


@dataclass(frozen=True)
class ModelSummary:
    """A starter or one of a dictionary's own models, and whether it is the one used by default."""

    name: str
    languages: list[str]
    decoder: str
    encoder: str
    default: bool
    folder: str


def own_models(project: Project) -> DictionaryModels:
    """The models kept beside the project's dictionary, which must exist."""
    return DictionaryModels(project.dictionary.path)


def has_unfinished_run(db: Path) -> bool:
    """Whether retraining on this dictionary was stopped, and can be resumed."""
    return (DictionaryModels(db).next_folder() / UNFINISHED).exists()


def default_model(project: Project) -> str:
    """The name of the model that the project's dictionary drafts with."""
    return (own_models(project).chosen if project.db else None) or DEFAULT_MODEL


def list_models(project: Project) -> list[ModelSummary]:
    """The starters, then the dictionary's own models."""
    default = default_model(project)
    own = own_models(project).names() if project.db else []
    summaries = []
    for name in dict.fromkeys([*starter_names(), *own, default]):
        folder = _folder(project, name)
        config = read_config(folder)
        summaries.append(
            ModelSummary(
                name=name,
                languages=list(config.languages),
                decoder=config.decoder,
                encoder=config.encoder,
                default=name == default,
                folder=str(folder),
            )
        )
    return summaries


def use_model(project: Project, name: str) -> None:
    """Make a model the dictionary's default, if it drafts in the dictionary's language."""
    if project.language:
        check_language(project.language, name, read_config(_folder(project, name)).languages)
    own_models(project).use(name)


def _folder(project: Project, name: str) -> Path:
    return find_model(resolve_model(name, project.db))
