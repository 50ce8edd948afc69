"""Tokens, TLS, limits, and keeping other sites' pages out."""

import io
import shutil
import socket
import ssl
import subprocess
from contextlib import redirect_stdout

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from tests.support.servers import Server, wait_for
from tests.support.wire import TEAMS, dial, watching
from weakside.engine.errors import WeaksideError
from weakside.service.auth.access import announce, listen, with_tokens
from weakside.service.settings import Settings

FEED, VIEW = "feed-secret-0123", "view-secret-4567"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """`weakside demo` on https with tokens and tight limits, set through the environment."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    folder = tmp_path_factory.mktemp("guarded")
    certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    names = "-subj", "/CN=weakside", "-addext", "subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *certificate.split(), *names], cwd=folder, check=True, capture_output=True)
    options = {"FEED_TOKEN": FEED, "VIEW_TOKEN": f"{VIEW}\n", "MAX_GAMES": "2", "MAX_VIEWERS": "2"}
    options |= {"TLS_CERT": str(folder / "cert.pem"), "TLS_KEY": str(folder / "key.pem")}
    env = {f"WEAKSIDE_{name}": value for name, value in options.items()}
    tls = ssl.create_default_context(cafile=folder / "cert.pem")
    with Server(folder, command="demo", env=env, token=FEED, tls=tls) as server:
        server.tls = tls
        yield server


@pytest.fixture
def stranger(guarded):
    with httpx.Client(base_url=guarded.url, verify=guarded.tls, trust_env=False) as client:
        yield client


def handshake(server, path, headers, **options):
    try:
        with dial(server, path, additional_headers=headers, **options):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def test_the_demo_plays_a_game_labelled_synthetic(guarded):
    with watching(guarded, "synthetic-0", "types=tick", ssl=guarded.tls) as viewer:
        assert len(viewer.until(type="tick")[-1]["players"]) == 10
    game = guarded.game("synthetic-0")
    assert (game["synthetic"], game["feed"]) == (True, "live")


@pytest.mark.parametrize(
    ("token", "reads", "deletes", "watches", "feeds"),
    [("wrong", 401, 401, 401, 401), (VIEW, 200, 403, 101, 403), (FEED, 200, 404, 101, 101)],
)
def test_what_each_token_may_do(guarded, stranger, token, reads, deletes, watches, feeds):
    headers, pages = bearer(token), ("/v1/games", "/metrics", "/report.html", "/scout/")
    assert {stranger.get(path, headers=headers).status_code for path in pages} == {reads}
    assert stranger.delete("/v1/games/g", headers=headers).status_code == deletes
    assert handshake(guarded, "/v1/games/g/events", headers, ssl=guarded.tls) == watches
    assert handshake(guarded, "/v1/games/g/frames", headers, ssl=guarded.tls) == feeds


def test_without_a_token_only_the_page_and_the_probes_are_open(stranger):
    assert {stranger.get(path).status_code for path in ("/", "/app.js", "/healthz", "/readyz")} == {200}
    described = stranger.get("/openapi.json").json()["paths"]
    for path, methods in described.items():
        for method in methods if path not in ("/healthz", "/readyz") else ():
            assert stranger.request(method, path).status_code == 401, path


def test_the_cookie_only_views_and_no_token_is_logged(guarded, stranger):
    cookie = stranger.post("/v1/session", headers=bearer(FEED)).headers["set-cookie"]
    assert {"httponly", "secure", "samesite=strict"} <= set(cookie.lower().split("; "))
    assert stranger.get("/v1/games").status_code == 200
    assert stranger.delete("/v1/games/g").status_code == 403
    signed_in = {"Cookie": cookie.split(";")[0], "Origin": guarded.url}
    assert handshake(guarded, f"/v1/games/g/events?token={VIEW}", signed_in, ssl=guarded.tls) == 101
    assert handshake(guarded, "/v1/games/g/frames", signed_in, ssl=guarded.tls) == 403
    assert not [token for token in (FEED, VIEW) if token in guarded.output + cookie]
    assert "Traceback" not in guarded.output


def test_limits_on_feeds_viewers_and_bodies(guarded):
    wait_for(
        lambda: "weakside_feeds 1.0\n" in (text := guarded.http.get("/metrics").text) and "viewers 0" in text
    )
    with dial(guarded, "/v1/games/a/frames", ssl=guarded.tls) as feed:
        assert feed.ask(TEAMS)["type"] == "ready"
        with dial(guarded, "/v1/games/b/frames", ssl=guarded.tls) as extra:
            assert extra.next()["code"] == "too_many_games"
    with watching(guarded, "a", ssl=guarded.tls) as first, watching(guarded, "b", ssl=guarded.tls) as second:
        assert first.next()["type"] == second.next()["type"] == "status"
        with watching(guarded, "a", ssl=guarded.tls) as extra:
            assert extra.next()["code"] == "too_many_viewers"
    assert guarded.http.post("/v1/session", content=bytes(1 << 20 | 1)).status_code == 413
    assert guarded.http.put("/v1/games/c/events", content=b"x" * 300_000).status_code == 413


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_another_sites_page_cannot_reach_a_local_service(server, headers):
    assert server.http.get("/v1/games", headers=headers).status_code == 403
    assert {handshake(server, f"/v1/games/g/{end}", headers) for end in ("events", "frames")} == {403}


def test_a_local_service_answers_only_to_local_names(server):
    for name, status in [
        ("rebound.example", 403),
        ("127.0.0.1.example", 403),
        ("localhost", 200),
        ("[::1]", 200),
    ]:
        host = f"{name}:{server.port}"
        assert (
            server.http.get("/v1/games", headers={"Host": host, "Origin": f"http://{host}"}).status_code
            == status
        )


def test_the_page_is_served_under_a_strict_policy(server):
    page = server.http.get("/")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    assert server.http.get("/", headers={"If-None-Match": page.headers["etag"]}).status_code == 304
    assert server.http.get("/%2e%2e/settings.py").status_code == 404


def test_tokens_are_made_for_an_open_address_and_kept(tmp_path, capsys):
    assert with_tokens(Settings(data_dir=tmp_path)).view_token is None
    given = Settings(host="0.0.0.0", data_dir=tmp_path)
    made = with_tokens(given)
    assert made == with_tokens(given)
    assert len({made.feed_token, made.view_token, None}) == 3
    assert (tmp_path / "feed-token").stat().st_mode & 0o077 == 0

    announce(given, made, 8000, terminal=True)
    shown = capsys.readouterr().out
    assert all(part in shown for part in (f":8000/#token={made.view_token}", made.feed_token, "█"))
    announce(given, made, 8000, terminal=False)
    logged = capsys.readouterr().out
    assert not any(part in logged for part in (made.view_token, made.feed_token, "█"))
    assert f"Feed token: in {tmp_path / 'feed-token'}" in logged


def test_the_code_to_scan_suits_a_terminal_without_unicode(tmp_path):
    given, screen = Settings(host="0.0.0.0", data_dir=tmp_path), io.TextIOWrapper(io.BytesIO(), "ascii")
    with redirect_stdout(screen):
        announce(given, with_tokens(given), 8000, terminal=True)
    assert screen.buffer.getvalue().count(b"\x1b[7m") > 100


def test_only_the_feed_token_sends_a_scorers_log_and_it_may_be_long(stranger):
    def post(token, size):
        return stranger.post(
            "/v1/games/g/play-by-play", headers=bearer(token), content=bytes(size)
        ).status_code

    assert (post(VIEW, 1), post(FEED, 2 << 20), post(FEED, 9 << 20)) == (403, 404, 413)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"host": "0.0.0.0", "redis_url": "redis://127.0.0.1"}, "replicas agree"),
        ({"feed_token": "same", "view_token": "same"}, "must differ"),
        ({"feed_token": "two words"}, "no space"),
    ],
)
def test_tokens_that_would_not_work_are_refused(tmp_path, options, complaint):
    with pytest.raises(WeaksideError, match=complaint):
        with_tokens(Settings(data_dir=tmp_path, **options))


def test_a_connection_holds_back_no_small_write():
    with listen(Settings(port=0)) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
