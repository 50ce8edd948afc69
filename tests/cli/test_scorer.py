import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.commands import weakside
from tests.support.scorer_logs import live_rows, own_rows, reply, table
from tests.support.servers import free_port, wait_for
from weakside.engine.errors import WeaksideError
from weakside.feeds.play_by_play import follow
from weakside.feeds.remote import Remote

GAME, ACTIONS = "scored-live", live_rows()


class Site(ThreadingHTTPServer):
    """Serves a log and takes logs, after giving each of `failures` as an answer."""

    def __init__(self, port):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.log, self.failures, self.posts, self.tokens = b"", [], [], set()


class Handler(BaseHTTPRequestHandler):
    def answer(self, body):
        self.server.tokens.add(self.headers.get("Authorization"))
        status = self.server.failures.pop(0) if self.server.failures else 200
        body = body if status == 200 else b'{"detail": "not now"}'
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.answer(self.server.log)

    def do_POST(self):
        log = self.rfile.read(int(self.headers["Content-Length"]))
        if not self.server.failures:
            self.server.posts.append(log)
        self.answer(b"{}")

    def log_message(self, *_):
        pass


@contextmanager
def site(port=0):
    with Site(port) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def following(source, url):
    told, stop = [], threading.Event()
    with follow.source_at(str(source)) as log:
        follower = follow.Follower(log, Remote(url, "secret"), GAME, told.append)
        thread = threading.Thread(target=follower.run, args=(stop, 0.01))
        thread.start()
        try:
            yield told
        finally:
            stop.set()
            thread.join()


def test_an_address_is_followed_through_its_outages_and_sent_only_when_it_changes():
    with site() as scorer, site() as service:
        scorer.log, scorer.failures = reply(ACTIONS[:3]), [403, 503, 503]
        with following(f"{scorer.url}/log.json?key=private", service.url) as told:
            wait_for(lambda: service.posts)
            scorer.log = reply(ACTIONS)
            wait_for(lambda: len(service.posts) > 1)
    assert service.posts == [reply(ACTIONS[:3]), reply(ACTIONS)]
    assert sum("answered 503" in line for line in told) == 1
    assert "private" not in "".join(told)
    assert (scorer.tokens, service.tokens) == ({None}, {"Bearer secret"})


def test_it_waits_for_the_file_the_service_and_the_game(tmp_path):
    port = free_port()
    with following(tmp_path / "log.json", f"http://127.0.0.1:{port}") as told:
        wait_for(lambda: "Cannot read" in "".join(told))
        (tmp_path / "log.json").write_bytes(reply(ACTIONS))
        wait_for(lambda: "cannot reach" in "".join(told))
        with site(port) as service:
            service.failures += [404]
            wait_for(lambda: service.posts)
    assert service.posts[-1] == reply(ACTIONS)


def test_a_half_written_file_withdraws_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(follow, "SHRUNK_FOR", 3600)
    path, rows = tmp_path / "log.csv", table(own_rows())
    whole, edited = rows.write_csv().encode(), rows[:-1].write_csv().encode()
    path.write_bytes(whole)
    with site() as service, following(path, service.url) as told:
        wait_for(lambda: service.posts)
        path.write_bytes(rows[:2].write_csv().encode())
        threading.Event().wait(0.3)
        path.write_bytes(whole[: whole.index(b"shot") + 2])
        wait_for(lambda: "kind is 'sh'" in "".join(told))
        path.write_bytes(edited)
        wait_for(lambda: len(service.posts) > 1)
        monkeypatch.setattr(follow, "SHRUNK_FOR", 0.1)
        path.write_bytes(rows[:2].write_csv().encode())
        wait_for(lambda: len(service.posts) > 2)
    assert service.posts == [whole, edited, rows[:2].write_csv().encode()]


def test_a_refused_token_ends_the_command(tmp_path):
    (tmp_path / "log.json").write_bytes(reply(ACTIONS))
    with site() as service, pytest.raises(WeaksideError, match="refused: not now"):
        service.failures += [401]
        weakside("scorer", tmp_path / "log.json", "--game", GAME, "--url", service.url)


def test_a_real_service_ends_with_the_scorers_last_word(server, synthetic, tmp_path):
    game, path = synthetic.game, tmp_path / "log.csv"
    log = game.play_by_play

    def standing():
        last = {each["key"]: each["entry"] for each in server.events(GAME) if each["type"] == "correction"}
        return sum(entry["value"] for entry in last.values() if entry and entry["made"])

    def points(entries):
        return entries.filter("made")["value"].sum()

    log[:12].write_csv(path)
    with following(path, server.url) as told:
        wait_for(lambda: "refused" in "".join(told))
        server.feed(game, GAME, frames=game.frames[:500], end=False)
        wait_for(lambda: standing() == points(log[:12]) > 0)
        log.write_csv(path)
        wait_for(lambda: standing() == points(log) > points(log[:12]))
    log[:12].write_csv(path)
    weakside("scorer", path, "--game", GAME, "--url", server.url, "--once")
    assert standing() == points(log[:12])
