"""Pretrained backbones: downloaded once from the model hub, then read with no network."""

import json
import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from tqdm.std import tqdm

from ..errors import ModelError
from .revisions import repository_and_revision

OnStatus = Callable[[str, float | None], None]
"""Hears what is under way, and the share of it that is done where that is known."""

_SHARD_INDEX = "model.safetensors.index.json"
_TOKENIZER_FILES = {"tokenizer.json", "vocab.txt", "sentencepiece.bpe.model"}
_SETTINGS_FILES = {"config.json", "tokenizer_config.json", "special_tokens_map.json", _SHARD_INDEX}
_ANSWER_SECONDS = 20

_log = logging.getLogger(__name__)


def ignore_status(message: str, share: float | None) -> None:
    """An `OnStatus` for callers that show no progress."""


def weight_files(folder: Path) -> list[Path]:
    """The safetensors files of the backbone in `folder`: one, or its shards."""
    index = folder / _SHARD_INDEX
    if not index.is_file():
        return [folder / "model.safetensors"]
    return [
        folder / name for name in sorted({*json.loads(index.read_bytes())["weight_map"].values()})
    ]


def fetch_backbone(name: str, on_status: OnStatus = ignore_status) -> Path:
    """The folder of a backbone, given as a folder, a model hub name, or `name@revision`.

    The network is touched only if some of its files are missing. Raises `ModelError`.
    """
    if Path(name).is_dir():
        if not _is_complete(Path(name)):
            raise ModelError(f"{name} needs a config.json, a tokenizer and safetensors weights.")
        return Path(name)
    repository, revision = repository_and_revision(name)
    try:
        return _cached(repository, revision) or _download(repository, revision, on_status)
    except ModelError:
        raise
    except HFValidationError as error:
        raise ModelError(f"'{name}' is neither a folder nor a model hub name.") from error
    except Exception as error:  # the hub's client lets its transport's own errors through
        # A model that names no revision may have been trained on the copy that is already here.
        older = _cached(repository, "main") if name == repository else None
        if older is None:
            raise ModelError(_failed_download(name, error)) from error
        _log.warning(
            "Cannot download commit %.7s of %s, so the copy of commit %.7s is used.",
            revision,
            repository,
            older.name,
        )
        return older


def _failed_download(name: str, error: Exception) -> str:
    if isinstance(error, HfHubHTTPError):
        return (
            f"The model hub would not give {name} (HTTP {error.response.status_code}). "
            "Check the name, or try again later."
        )
    return (
        f"{name} must be downloaded once, and that failed ({error}). Connect to the internet "
        f"and try again, or copy {constants.HF_HUB_CACHE} from a machine that has the model."
    )


def _cached(repository: str, revision: str) -> Path | None:
    config = try_to_load_from_cache(repository, "config.json", revision=revision)
    if isinstance(config, str) and _is_complete(Path(config).parent):
        return Path(config).parent
    return None


def _is_complete(folder: Path) -> bool:
    has_tokenizer = any((folder / file).is_file() for file in _TOKENIZER_FILES)
    return has_tokenizer and all(
        file.is_file() for file in [folder / "config.json", *weight_files(folder)]
    )


def _download(name: str, revision: str, on_status: OnStatus) -> Path:
    listing = HfApi().model_info(
        name, revision=revision, files_metadata=True, timeout=_ANSWER_SECONDS
    )
    sizes = {file.rfilename: file.size or 0 for file in listing.siblings or []}
    weights = [file for file in sizes if file.startswith("model") and file.endswith(".safetensors")]
    if not weights:
        raise ModelError(f"{name} has no safetensors weights, and lexiplug loads no other kind.")
    if not sizes.keys() & _TOKENIZER_FILES:
        raise ModelError(f"{name} has no tokenizer file: {', '.join(sorted(_TOKENIZER_FILES))}.")
    # Weights come last, so a folder that has them has everything.
    files = [*sorted(sizes.keys() & (_SETTINGS_FILES | _TOKENIZER_FILES)), *weights]
    total = sum(sizes[file] for file in files)
    missing = sum(
        sizes[file] for file in files if not try_to_load_from_cache(name, file, revision=revision)
    )
    cache = Path(constants.HF_HUB_CACHE)
    cache.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(cache).free < missing:
        raise ModelError(
            f"{name} needs {missing / 1e9:.1f} GB in {cache}. "
            "Free some space, or set HF_HOME to a folder on a larger disk."
        )
    size = f"{total / 1e9:.1f} GB" if total >= 1e9 else f"{total / 1e6:.0f} MB"
    message = f"Downloading {name} ({size}, first use only)"
    done = 0
    furthest = 0.0

    def report(received: float) -> None:
        # A Xet download reports through two bars at once, one behind the other.
        nonlocal furthest
        furthest = max(furthest, received)
        on_status(message, min(1.0, furthest / max(total, 1)))

    class Progress(tqdm):
        """Takes the place of the hub's own bar, which cannot be drawn inside the app."""

        def __init__(self, *args: Any, initial: int = 0, **kwargs: Any) -> None:
            super().__init__(disable=True, initial=initial)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            report(done + self.n)

    for file in files:
        report(done)
        path = hf_hub_download(name, file, revision=revision, tqdm_class=Progress)
        done += sizes[file]
    return Path(path).parent
