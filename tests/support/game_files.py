"""A `Game` written out as each provider would write it, and the check that it came back the same."""

import gzip
import hashlib
import json

import numpy as np
import polars as pl

LONG_COLUMNS = ["team_id", "player_id", "x_loc", "y_loc", "radius", "game_clock", "shot_clock", "quarter"]
UNIX_START = 1_450_000_000_000


def known(value, digits=5):
    return None if np.isnan(value) else round(float(value), digits)


def players_in(game, record):
    """(side, slot, team id, player id, x, y) for each player of a frame."""
    teams = (game.matchup.home, game.matchup.away)
    for side, ids in enumerate(game.frames.lineups[record["lineup"]]):
        for slot, (player, xy) in enumerate(zip(ids, record["xy"][side].tolist(), strict=False)):
            yield side, slot, teams[side].id, player, *xy


def moments_of(game):
    def row(team, player, x, y, z=0.0):
        return [int(team), int(player), round(x + 47, 5), round(25 - y, 5), round(z, 5)]

    return [
        [
            int(record["period"]),
            UNIX_START + round(1000 * (record["time"] - game.frames.records["time"][0])),
            known(record["game_clock"], 2),
            known(record["shot_clock"], 2),
            None,
            ([] if np.isnan(record["ball"][0]) else [row(-1, -1, *record["ball"].tolist())])
            + [row(*player[2:]) for player in players_in(game, record)],
        ]
        for record in game.frames.records
    ]


def sportvu_event(game, moments):
    def roster(team):
        players = [
            {"playerid": int(player.id), "jersey": player.jersey, "position": player.position}
            | dict(zip(("firstname", "lastname"), (player.name or "").split(" ", 1), strict=False))
            for player in team.players
        ]
        return {
            "name": team.name,
            "teamid": int(team.id),
            "abbreviation": team.abbreviation,
            "players": players,
        }

    return {"visitor": roster(game.matchup.away), "home": roster(game.matchup.home), "moments": moments}


def sportvu_json(game, *events, game_id="0021500001"):
    listed = [{"eventId": str(n), **sportvu_event(game, moments)} for n, moments in enumerate(events, 1)]
    return json.dumps({"gameid": game_id, "gamedate": "2016-01-01", "events": listed})


def long_table(*events, wall_time=False):
    rows = [
        (*row, game_clock, shot_clock, period, number, unix_ms)
        for number, moments in enumerate(events, 1)
        for period, unix_ms, game_clock, shot_clock, _, seen in moments
        for row in seen
    ]
    table = pl.DataFrame(rows, [*LONG_COLUMNS, "event_id", "unix_ms"], orient="row", infer_schema_length=None)
    return table.with_columns(game_id=pl.lit("0021500001")).drop([] if wall_time else ["unix_ms"])


def wide_table(moments):
    """For moments of the ball, five home players and five away players."""
    slots = [f"{side}{number}" for side in "ha" for number in range(1, 6)]
    names = ["time", "quarter", "game_clock", "shot_clock", "x", "y", "z"]
    names += [f"{slot}_{part}" for slot in slots for part in ("ent", "x", "y")]
    rows = [
        (unix_ms, period, game_clock, shot_clock, *ball[2:], *(cell for row in seen for cell in row[1:4]))
        for period, unix_ms, game_clock, shot_clock, _, (ball, *seen) in moments
    ]
    return pl.DataFrame(rows, names, orient="row", infer_schema_length=None)


def skillcorner_lines(game):
    def body(x, y, z=0.0):
        return {"xyz": [round(x, 3), round(y, 3), round(z, 3)], "speed": 1.0, "predError": 0.9}

    for record in game.frames.records:
        frame = round((record["time"] - game.frames.records["time"][0]) * 25)
        sides = [[], []]
        for side, _, _, player, x, y in players_in(game, record):
            sides[side].append({"playerId": int(player), "jersey": "0", "isDetected": 1, **body(x, y)})
        yield {
            "frameIdx": frame,
            "wallClock": 40 * frame,
            "gameClock": known(record["game_clock"], 2),
            "gameClockStopped": False,
            "period": int(record["period"]),
            "homePlayers": sides[0],
            "awayPlayers": sides[1],
            "ball": {}
            if np.isnan(record["ball"][0])
            else {"isDetected": 0.0, **body(*record["ball"].tolist())},
            "shotClock": known(record["shot_clock"], 2),
        }


def write_skillcorner(folder, game, lines, events=None, game_id=114000):
    def roster(team):
        players = [
            {"playerId": int(player.id), "jersey": player.jersey}
            | dict(zip(("firstName", "lastName"), (player.name or "").split(" ", 1), strict=False))
            for player in team.players
        ]
        return {"teamId": int(team.id), "teamName": team.name, "players": players}

    folder.mkdir(parents=True, exist_ok=True)
    data = {"gameId": game_id, "homeTeam": roster(game.matchup.home), "awayTeam": roster(game.matchup.away)}
    (folder / f"{game_id}_game_data.json").write_text(json.dumps(data))
    if events is not None:
        (folder / f"{game_id}_dynamic_events.json").write_text(json.dumps(events))
    tracking = folder / f"{game_id}_tracking_data.jsonl.gz"
    tracking.write_bytes(gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode(), 1))
    return tracking


def lfs_pointer(content):
    oid = hashlib.sha256(content).hexdigest()
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(content)}\n".encode()


def assert_same_frames(
    found, expected, fields=("period", "game_clock", "shot_clock", "ball", "xy"), within=0.006
):
    assert len(found) == len(expected)
    assert [found.lineups[n] for n in found.records["lineup"]] == [
        expected.lineups[n] for n in expected.records["lineup"]
    ]
    np.testing.assert_allclose(np.diff(found.records["time"]), np.diff(expected.records["time"]), atol=0.0011)
    for field in fields:
        np.testing.assert_allclose(found.records[field], expected.records[field], atol=within, err_msg=field)
