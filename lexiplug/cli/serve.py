"""`lexiplug serve`."""

import signal
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click

from ..client.addresses import DEFAULT_PORT
from . import options

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="0 takes any free one.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="All but loopback need TLS.")
@click.option("--tls-cert", type=_FILE, help="The certificate, as PEM.")
@click.option("--tls-key", type=_FILE, help="Its private key, unless that is in the same file.")
@click.option(
    "--name", "names", multiple=True, help="A host name that clients use; may be repeated."
)
@click.option(
    "--db",
    "paths",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    envvar="LEXIPLUG_DB",
    help="A dictionary whose corpus clients may search; may be repeated.",
)
@click.option(
    "--batch",
    type=click.IntRange(1, 256),
    help="Requests drafted at once; by default what suits the device.",
)
@options.model
@options.device
@options.reference
def serve(
    port: int,
    host: str,
    tls_cert: Path | None,
    tls_key: Path | None,
    names: tuple[str, ...],
    paths: tuple[Path, ...],
    batch: int | None,
    model: str | None,
    device: str | None,
    reference: tuple[str, ...],
) -> None:
    """Keep a model warm for the app, the commands and other tools.

    \b
    lexiplug serve --db house.db
    lexiplug serve --host 0.0.0.0 --name gpu.example --tls-cert cert.pem --tls-key key.pem
    """
    if tls_key and not tls_cert:
        raise click.UsageError("--tls-key needs --tls-cert.")
    named = {path.stem: path for path in paths}
    if len(named) < len(set(paths)):
        raise click.UsageError(
            "Clients know a dictionary by its file's name, so those must differ."
        )

    from ..project import open_dictionary, resolve_model
    from ..server.listener import Listener
    from .output import say
    from .progress import StatusLine

    with ExitStack() as stack, suppress(KeyboardInterrupt):
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGTERM, previous)
        listener = Listener(host, port, certificate=tls_cert, key=tls_key, names=names)
        stack.enter_context(closing(listener))
        served = {
            name: stack.enter_context(open_dictionary(path, on_notice=say))
            for name, path in named.items()
        }
        from ..server.service import load_service

        with StatusLine() as status:
            service = load_service(
                resolve_model(model, paths[0] if len(named) == 1 else None),
                served,
                device=device,
                reference=reference,
                batch_size=batch,
                on_status=status,
            )
            stack.enter_context(listener.answering(service))
        status.say(f"Model: {service.model.id}, on {service.health().device}")
        status.say(f"Dictionaries: {', '.join(served) or 'none'}")
        status.say(f"Token file: {listener.token_path}")
        click.echo(f"Serving at {listener.url}")
        service.work()
