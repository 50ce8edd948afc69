"""The service's settings, as options and as variables."""

import pytest

from tests.support.commands import weakside
from weakside.engine import WeaksideError
from weakside.service import server

GIVEN = {
    "host": "::1",
    "port": 0,
    "data-dir": "games",
    "redis-url": "redis://127.0.0.1",
    "retention-days": 0.5,
    "models": "paper",
    "threshold": 0.0,
    "players": "players.csv",
    "feed-token": "007",
    "view-token": "null",
    "tls-cert": "cert.pem",
    "tls-key": "key.pem",
    "max-games": 3,
    "max-viewers": 4,
}


@pytest.fixture
def started(monkeypatch):
    """The settings that the service would start with."""
    seen = []
    monkeypatch.setattr(server, "serve", lambda settings, *_: seen.append(settings))
    return seen


def test_each_is_an_option_and_a_variable_and_the_option_wins(started, monkeypatch):
    weakside("serve", "--fsync", *(f"--{name}={value}" for name, value in GIVEN.items()))
    for name, value in (GIVEN | {"fsync": 1}).items():
        monkeypatch.setenv(f"WEAKSIDE_{name.upper().replace('-', '_')}", str(value))
    weakside("serve")
    weakside("demo")
    for settings in started:
        assert {name: settings.model_dump(mode="json")[name.replace("-", "_")] for name in GIVEN} == GIVEN
        assert "007" not in repr(settings)
    monkeypatch.setenv("WEAKSIDE_THRESHOLD", "")
    weakside("serve", "--port", 9)
    assert (started[-1].port, started[-1].threshold) == (9, None)
    assert all(f"--{name} " in weakside("serve", "--help") for name in GIVEN)


@pytest.mark.parametrize(
    ("options", "env", "complaint"),
    [
        (["--port", "70000"], {}, "--port: Input should be less than or equal to 65535"),
        (["--retention-days", "0"], {}, "--retention-days: Input should be greater than 0"),
        (["--threshold", "nan"], {}, "--threshold"),
        ([], {"WEAKSIDE_PORT": "tcp://weakside:80"}, "WEAKSIDE_PORT: Input should be a valid integer"),
    ],
)
def test_a_mistake_is_named_where_it_was_made(started, monkeypatch, options, env, complaint):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(WeaksideError, match=complaint):
        weakside("serve", *options)
