"""The rule that server and client share: plain HTTP never leaves the machine."""

from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

from .errors import ServerError

DEFAULT_PORT = 8470


def is_loopback(host: str) -> bool:
    """Whether a host name or address means this machine, and no other can reach it."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def url_of(host: str, port: int, *, tls: bool) -> str:
    """The URL of a server on this host and port."""
    return f"{'https' if tls else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"


def parse_url(text: str) -> SplitResult:
    """A server's URL as people type it. With no scheme, TLS unless the host is this machine."""
    text = text.strip()
    try:
        url = urlsplit(text if "://" in text else f"//{text}")
        host, _ = url.hostname or "", url.port
    except ValueError:
        host = ""
    if host and url.username is not None:
        raise ServerError("Give the server's token in LEXIPLUG_TOKEN, not in its URL.")
    if not host or url.scheme not in ("", "http", "https") or url.query or url.fragment:
        raise ServerError("Name a server by a URL such as https://HOST:PORT, or none.").see(
            "server"
        )
    if url.scheme == "http" and not is_loopback(host):
        raise ServerError(
            f"{text} is on another machine, and http would send your text unencrypted. Use https, "
            "and start that server with a TLS certificate."
        )
    scheme = url.scheme or ("http" if is_loopback(host) else "https")
    return url._replace(scheme=scheme, path=url.path.rstrip("/").removesuffix("/v1"))
