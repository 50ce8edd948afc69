"""Model folders: training one from real games, and refusing one that does not fit the code."""

import gzip
import json
import shutil
import subprocess

import pytest

from tests.support.engine_runs import of_type
from tests.support.servers import WEAKSIDE
from weakside.engine import Engine, WeaksideError
from weakside.engine.events import Tick
from weakside.engine.models.sets import SHIPPED, load_models
from weakside.training.retrain import retrain

TRAINING, TEST = ["0021500009", "0021500018", "0021500023"], ["0021500079"]


@pytest.fixture
def copied(tmp_path):
    return shutil.copytree(SHIPPED / "default", tmp_path / "mine")


def train(model, games, out, logs):
    command = [WEAKSIDE, "train", model, *games, "--pbp", logs, "--out", out]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_folder_trained_on_real_games_is_judged_on_others_and_runs(real_data, synthetic, tmp_path):
    games = [real_data / "thinned" / f"{game_id}.7z" for game_id in TRAINING + TEST]
    done = train("eav", games, tmp_path, real_data / "play_by_play")
    assert done.returncode == 0, done.stderr

    engine = Engine(synthetic.game.matchup, str(tmp_path))
    manifest = engine.models.manifest
    assert (manifest.training["games"], manifest.metrics["games"]) == (len(TRAINING), len(TEST))
    assert manifest.metrics["pass"]["net"]["auc"]["value"] > 0.65
    assert f"{manifest.metrics['shot']['rows']} shots in 1 test" in (tmp_path / "cards/shot.md").read_text()
    assert engine.models.digest != load_models().digest
    assert any(tick.eav for tick in of_type(engine.feed(synthetic.game.frames[:250]), Tick))


@pytest.mark.parametrize("name", ["shot.md", "pass.png"])
def test_cards_overwrite_no_file_of_the_users(tmp_path, name):
    (tmp_path / name).write_text("my notes")
    with pytest.raises(WeaksideError, match=f"{name} is not part of a model card"):
        retrain("eav", [tmp_path / "games"], tmp_path / "models", cards=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my notes"]


def test_test_games_alone_train_nothing(real_data, tmp_path):
    done = train("all", [real_data / "thinned" / f"{TEST[0]}.7z"], tmp_path, real_data / "play_by_play")
    assert done.returncode == 1
    assert "give more games" in done.stderr and "Traceback" not in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_game_whose_log_is_another_games_is_not_learned_from(real_data, tmp_path):
    ours, other = TRAINING[:2]
    log = gzip.decompress((real_data / "play_by_play" / f"{other}.csv.gz").read_bytes())
    (tmp_path / f"{ours}.csv").write_bytes(log.replace(other.lstrip("0").encode(), ours.lstrip("0").encode()))
    done = train("eav", [real_data / "thinned" / f"{ours}.7z"], tmp_path / "out", tmp_path / f"{ours}.csv")
    assert done.returncode == 1
    assert "another game" in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda manifest: manifest["features"].append("wingspan"), "they expect the feature 'wingspan'"),
        (lambda manifest: manifest["features"].remove("skill"), "they lack the feature 'skill'"),
        (lambda manifest: manifest["features"].reverse(), "in another order"),
        (lambda manifest: manifest.update(features_version=0), "of version 0"),
        (lambda manifest: manifest.pop("threshold"), "threshold"),
    ],
)
def test_other_features_are_refused_by_name(copied, change, complaint):
    manifest = json.loads((copied / "manifest.json").read_text())
    change(manifest)
    (copied / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(WeaksideError, match=complaint):
        load_models(copied)


@pytest.mark.parametrize("name", ["pass.onnx", "shot.onnx", "value_map_fiba.npy"])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"cut short")])
def test_a_missing_or_damaged_file_is_named(copied, name, damage):
    damage(copied / name)
    with pytest.raises(WeaksideError, match=name):
        load_models(copied)


def test_the_shipped_sets_warn_about_fiba_play_only():
    assert load_models().caveat("nba") is None
    assert "unvalidated on FIBA" in load_models("paper").caveat("fiba")
