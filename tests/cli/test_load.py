import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.scripted_events import analysis_of, possession, tick


def test_analysed_games_reach_the_service_and_replace_none_unasked(server, tmp_path):
    def load(*arguments):
        command = [
            Path(sys.executable).with_name("weakside"),
            "load",
            tmp_path,
            "--url",
            server.url,
            *arguments,
        ]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def game(points):
        return [possession(1, 0, phase="start", time=0), tick(0.2), possession(1, 0, points=points)]

    def points(game_id):
        return [event["points"] for event in server.events(game_id) if event.get("phase") == "end"]

    analysis_of(tmp_path, game(2))
    assert load().stdout == "Loaded 1.\n"
    assert points("1") == [2]

    shutil.rmtree(tmp_path)
    analysis_of(tmp_path, game(3), game(1))
    refused = load()
    assert (refused.returncode, points("1"), points("2")) == (1, [2], [1])
    assert "already has 1; use --replace" in refused.stderr

    assert load("1", "--replace").returncode == 0
    assert points("1") == [3]
    assert "has no game 9" in load("9").stderr
