"""`lexiplug check-gpu`."""

import click

_MODELS = ("standard", "compact")


@click.command("check-gpu")
@click.option(
    "--model", "names", type=click.Choice(_MODELS), multiple=True, help="By default both."
)
@click.option("--device", metavar="NAME", help="cuda, cuda:N or mps; by default the first GPU.")
@click.option("--tiny", is_flag=True, help="Small networks, whose timings mean nothing.")
def check_gpu(names: tuple[str, ...], device: str | None, tiny: bool) -> None:
    """Test and time a GPU, with random weights and no download.

    Exits with 1 if a result is wrong. A missed speed target is shown, and is not an error.
    """
    import torch
    from rich.console import Console
    from rich.table import Table

    from lexiplug.cli.progress import StatusLine
    from lexiplug.errors import ModelError
    from lexiplug.files.terminal import printable
    from lexiplug.model.hardware import float_type, usable_devices

    chosen = usable_devices(device)[0]
    if chosen.type == "cpu" and not (device and tiny):
        raise ModelError(
            "This check is for a GPU, and PyTorch finds none or was given the CPU. "
            "To try it on the CPU, pass `--device cpu --tiny`."
        )

    from ..gpu_check.checks import FAILED, check

    with StatusLine() as status:
        rows = [
            (name, title, *finding)
            for name in names or _MODELS
            for title, finding in check(name, chosen, tiny=tiny, on_status=status)
        ]
    table = Table("model", "check", "result", "wanted", "", box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(printable, row))
    card = torch.cuda.get_device_name(chosen) if chosen.type == "cuda" else chosen.type
    size = "tiny" if tiny else "real"
    click.echo(f"{card}, {float_type(chosen)}, torch {torch.__version__}, {size} sizes")
    Console(markup=False, highlight=False, emoji=False).print(table)
    if any(row[-1] == FAILED for row in rows):
        raise SystemExit(1)
