"""How the service is reached: its socket, its tokens, and the link that signs a tablet in."""

import os
import re
import secrets
import socket
import ssl
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from weakside.engine.errors import WeaksideError
from weakside.feeds.address import TOKEN, TOKEN_RULE, is_loopback
from weakside.service.settings import Settings

UNSENT_BYTES = 64 << 10  # or the kernel would queue minutes of old ticks for a tablet that sleeps
REAL_INTERFACES = ("en", "eth", "wl", "wi-fi")  # as against those of containers and VPNs
STALLED_MILLISECONDS = 60_000


def with_tokens(settings: Settings) -> Settings:
    """Fill in tokens that are needed and were not given. They are kept, so links outlive a restart."""
    given = {"feed": settings.feed_token, "view": settings.view_token}
    if is_loopback(settings.host) and not any(given.values()):
        return settings
    if settings.redis_url and not all(given.values()):
        raise WeaksideError("with Redis, give both --feed-token and --view-token, so that replicas agree")
    feed, view = ((token or "").strip() or _kept_token(settings, role) for role, token in given.items())
    if not all(re.fullmatch(TOKEN, token) for token in (feed, view)):
        raise WeaksideError(TOKEN_RULE)
    if feed == view:
        raise WeaksideError(
            "the feed token and the view token must differ, or every tablet could delete games"
        )
    return settings.model_copy(update={"feed_token": feed, "view_token": view})


def _token_file(settings: Settings, role: str) -> Path:
    return settings.data_dir / f"{role}-token"


def _kept_token(settings: Settings, role: str) -> str:
    settings.data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
    path = _token_file(settings, role)
    path.touch(0o600)
    if not path.read_text().strip():
        path.write_text(secrets.token_urlsafe(18))
    return path.read_text().strip()


def listen(settings: Settings) -> socket.socket:
    if settings.tls_key and not settings.tls_cert:
        raise WeaksideError("--tls-key needs --tls-cert")
    if settings.tls_cert:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.tls_cert, settings.tls_key)
        except OSError as error:
            raise WeaksideError(f"cannot use --tls-cert and --tls-key as a PEM pair: {error}") from None
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise WeaksideError(f"cannot listen on {settings.host} port {settings.port}: {cause}") from None
    # Only uvloop sets this by itself here. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    for name, value in (("TCP_NOTSENT_LOWAT", UNSENT_BYTES), ("TCP_USER_TIMEOUT", STALLED_MILLISECONDS)):
        with suppress(AttributeError, OSError):  # not every system has them
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return listener


def reachable_hosts(host: str) -> list[str]:
    """The addresses to give other devices, the likeliest first."""
    if host not in ("0.0.0.0", "::", ""):
        return [f"[{host}]" if ":" in host else host]
    import psutil  # type: ignore[import-untyped]

    links = psutil.net_if_stats()
    found = [
        (not name.lower().startswith(REAL_INTERFACES), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET
        and not is_loopback(each.address)
        and name in links
        and links[name].isup
    ]
    return [address for _, address in sorted(found)] or ["127.0.0.1"]


def announce(given: Settings, settings: Settings, port: int, terminal: bool) -> None:
    """Print the page's address. Tokens are shown only on a terminal, since logs are kept and passed on."""
    host, *others = reachable_hosts(settings.host)
    url = f"{'https' if settings.tls_cert else 'http'}://{host}:{port}/"
    if settings.view_token and terminal:
        url += f"#token={quote(settings.view_token, safe='')}"
    print(f"Weakside is at {url}")
    if others:
        print(f"This machine is also {', '.join(others)}.")
    for role, chosen, token in (
        ("view", given.view_token, settings.view_token),
        ("feed", given.feed_token, settings.feed_token),
    ):
        if token and not chosen:
            print(f"{role.title()} token: {token if terminal else f'in {_token_file(settings, role)}'}")
    if is_loopback(settings.host):
        print("For tablets on this network, start it with --host 0.0.0.0.")
    elif terminal:
        import segno

        print("Scan this with a tablet to sign it in:")
        segno.make_qr(url).terminal(compact=sys.stdout.encoding.lower().startswith("utf"))  # in half blocks
    print(end="", flush=True)
