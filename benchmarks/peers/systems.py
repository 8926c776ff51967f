"""The systems that can be named on the command line, and what each needs."""

import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from lexiplug.errors import InputError, ModelError

ENGINES = {
    "lexiplug": "peers.ours:Lexiplug",
    "llama.cpp": "peers.llama_server:LlamaServer",
    "transformers": "peers.transformers_chat:TransformersChat",
    "ctranslate2": "peers.flan_t5:FlanT5",
}
FLOORS = ("nearest", "constant")


@dataclass(frozen=True)
class System:
    kind: str
    model: str

    @property
    def name(self) -> str:
        model = Path(self.model).name.removesuffix(".gguf")
        return {"lexiplug": model, "nearest": "nearest row", "constant": "constant"}.get(
            self.kind, f"{self.kind} {model}"
        )


def require(package: str) -> None:
    if not find_spec(package):
        raise ModelError(f"{package} is not installed. Run: pip install -e '.[bench]'")


def find_system(text: str) -> System:
    """Reads `KIND:MODEL` or a lexiplug model, and refuses at once what could not be run later."""
    from lexiplug.model.backbones import fetch_backbone
    from lexiplug.model.folder import find_model

    kind, _, model = text.partition(":")
    if kind not in (*ENGINES, *FLOORS):
        kind, model = "lexiplug", text
    if not model and kind != "constant":
        raise ModelError(f"'{kind}' needs a name or a path after a colon. See --help.")
    path = Path(model).expanduser()
    match kind:
        case "lexiplug":
            find_model(model)
        case "transformers":
            fetch_backbone(model)
        case "llama.cpp" if not shutil.which("llama-server"):
            raise ModelError(
                "llama-server is not on the PATH. Build https://github.com/ggml-org/llama.cpp with "
                "`cmake -B build && cmake --build build -j`, and add build/bin to the PATH."
            )
        case "llama.cpp" if not path.is_file():
            raise InputError(model, "no such file. docs/benchmark.md shows how to make a GGUF.")
        case "ctranslate2":
            require("ctranslate2")
            if not all((path / file).is_file() for file in ("model.bin", "tokenizer.json")):
                raise InputError(
                    model,
                    "not a converted model. Make one with: ct2-transformers-converter --model "
                    "google/flan-t5-large --quantization int8 --copy_files tokenizer.json "
                    f"--output_dir {model}",
                )
        case "nearest" if not path.is_file():
            raise InputError(model, "no such file of training rows.")
    return System(kind, str(path) if model.startswith("~") else model)
