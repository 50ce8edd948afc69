"""The tables of the head coach's page."""

from collections.abc import Sequence
from dataclasses import replace

from weakside.analysis.measures.repeats import Repeats, holds
from weakside.analysis.report.blocks import Column, Table, number
from weakside.analysis.report.ranking import ranked
from weakside.analysis.scouting.blocks import (
    FEWEST_FOR_A_MEAN,
    YIELD,
    Cell,
    count,
    mean,
    percent,
    points,
    share,
    size,
    table,
    text,
    worth,
    yields,
)
from weakside.analysis.scouting.comparisons import defender_rows
from weakside.analysis.scouting.evidence import Comparison
from weakside.analysis.scouting.keys import best_way
from weakside.analysis.scouting.shooters import shooters_of
from weakside.analysis.scouting.tallies import BETWEEN_IDS
from weakside.analysis.scouting.team import Scouted
from weakside.analysis.scouting.words import COVERAGES, OTHER, TYPES, capital

LINEUPS = 4


def league_column(team: Scouted, name: str, format: str) -> Column:
    return Column(name, capital(team.league), format, "The other teams of this folder")


def play_types(team: Scouted) -> Table:
    """What they run, and beside it what they allow."""
    (own, league), allowed = team.offense.plays, team.defense.plays.own
    kinds = sorted(
        (kind for (kind,) in own.by("play_type") | allowed.by("play_type")), key=lambda kind: kind == OTHER
    )
    rows = []
    for kind in [*kinds, None]:
        ours, theirs, against = (
            each.by("play_type").get((kind,)) if kind else each.whole for each in (own, league, allowed)
        )
        men = list(own.under({"play_type": kind} if kind else {}, "player_id").items())
        through = [[Cell(team.surnames[man]), size(tally)] for (man,), tally in men[:2]] + [
            [Cell(), Cell()]
        ] * 2
        label = TYPES[kind].label if kind in TYPES else "Other" if kind else "All"
        rows.append(
            [
                *(
                    Cell(label),
                    share(ours),
                    share(theirs),
                    *yields(ours),
                    points(theirs),
                    *through[0],
                    *through[1],
                ),
                *(share(against), points(against), worth(against)),
            ]
        )
    columns = [
        *(text("type", "Play"), percent("share", "Share"), league_column(team, "league_share", ".0%")),
        *(*YIELD, league_column(team, "league_points", ".2f")),
        *(
            text("first", "Through"),
            count("first_plays", ""),
            text("second", "And"),
            count("second_plays", ""),
        ),
        percent("allowed_share", "Opponents", "Of the opponents' plays"),
        mean("allowed_points", "Allowed", "Allowed, a play"),
        mean("allowed_worth", "Luck-free", "Allowed, a play"),
    ]
    return table(
        "play_types",
        team.say("What they run, and allow", "What we run, and allow"),
        columns,
        rows,
        width="full",
    )


def coverages(team: Scouted) -> Table:
    own, league = team.defense.plays.only(action="pick")
    rows = []
    for name, words in COVERAGES.items():
        ours, theirs = (side.by(words.column).get((name,)) for side in team.defense.picks)
        if ours:
            by_type = own.under({words.column: name}, "play_type")
            ways = [by_type.get((kind,)) for kind in ("pick_handler", "pick_roller", "spot_up")]
            rows.append(
                [
                    *(
                        Cell(capital(name)),
                        share(ours),
                        share(theirs),
                        *yields(own.by(words.column).get((name,))),
                    ),
                    points(league.by(words.column).get((name,))),
                    *(cell for way in ways for cell in (size(way), points(way))),
                ]
            )
    ways_columns = [
        column
        for name in ("Handler", "Screener", "Kick-out")
        for column in (count(f"{name}_plays", f"{name}: plays"), mean(f"{name}_points", "Points"))
    ]
    columns = [
        *(
            text("coverage", "Coverage"),
            percent("share", "Of picks"),
            league_column(team, "league_share", ".0%"),
        ),
        *(*YIELD, league_column(team, "league_points", ".2f"), *ways_columns),
    ]
    title = team.say(
        "How they guard picks, and what has beaten it", "How we guard picks, and what has beaten us"
    )
    caption = (
        "Drop, show, switch and blitz are by the screener's defender; over, under and ice by the handler's."
    )
    return table("coverages", title, columns, rows, caption, "full")


def defenders(team: Scouted, repeats: Repeats, supported: Sequence[Comparison]) -> Table:
    measures = {name: own.by(column) for name, (own, _, column) in defender_rows(team.defense).items()}
    verdicts = {
        (each.subject[2], each.subject[1]): each.gap > 0 for each in supported if each.subject[1] in measures
    }
    said = {
        ("guarded", True): team.say("Attack him", "Is being beaten"),
        ("picks", True): team.say("Put him in picks", "Is beaten in picks"),
        ("rim", True): "Weak at the rim",
        ("rim", False): "Protects the rim",
        ("picks", False): "Holds up in picks",
        ("guarded", False): "Holds his man",
    }
    rows = []
    for man in team.regulars:
        guarded, picks, rim = (tallies.get((man.id,)) for tallies in measures.values())
        way = best_way(team, man.id)
        verdict = next(
            (words for (name, high), words in said.items() if verdicts.get((man.id, name)) == high), None
        )
        rows.append(
            [
                *(Cell(team.surnames[man.id]), size(guarded), worth(guarded), size(picks), worth(picks)),
                *(size(rim), points(rim)),
                *([Cell(TYPES[way[0]].label), size(way[1]), points(way[1])] if way else [Cell()] * 3),
                Cell(verdict or "Cannot tell"),
            ]
        )
    beyond = "Luck-free points a play, beyond what those attackers usually get from such plays"
    columns = [
        text("defender", "Defender"),
        *(count("plays", "His man: plays"), Column("guarded", "Over usual", "+.2f", beyond)),
        *(count("pick_plays", "On the screener"), Column("picks", "Over usual", "+.2f", beyond)),
        *(count("rim_shots", "Met at the rim"), mean("rim", "Points", "A shot")),
        *(text("way", "Hurt most by"), count("way_plays", "Plays"), mean("way_points", "Points")),
        text("verdict", "Verdict"),
    ]
    title = team.say("Whom to attack, and with what", "Who is being attacked, and with what")
    shown = ranked(
        table("defenders", title, columns, rows, width="full"), repeats, "time on the floor", "guarded"
    )
    labels = {"guarded": "his man", "picks": "on the screener", "rim": "at the rim"}
    checks = [f"{label} {_repeat(repeats, name)}" for name, label in labels.items()]
    order = "“over usual” for his man" if holds(repeats["guarded"]) else "time on the floor"
    caption = f"In order of {order}. Odd against even games, each beside his teammates: {'; '.join(checks)}."
    if not all(map(holds, repeats.values())):
        caption += " † Not seen to repeat, so it ranks nobody."
    return replace(shown, caption=caption)


def _repeat(repeats: Repeats, name: str) -> str:
    found = repeats[name]
    return f"r = {number(found.r, '.2f')} ({found.compared} men)" if found else "too few to check"


def shooters(team: Scouted) -> Table:
    own, league = team.offense.shots.only(value=3, open=True)
    said = {
        "high": team.say("Never leave", "Find him"),
        "fair": team.say("Close out", "Worth taking"),
        "low": "Can be left",
        "seldom": "Seldom shoots",
        "unknown": "Cannot tell",
    }
    rows = []
    for id, man in sorted(shooters_of(team).items(), key=lambda each: -each[1].attempts):
        every = {"of": "shots", "team": team.id, "player": id, "where": ["value=3"]}
        rate = Cell(man.made / man.attempts, every) if man.attempts >= FEWEST_FOR_A_MEAN else Cell()
        record = f"{man.record_made:.0f} of {man.record_attempts:.0f}" if man.record_attempts else None
        left_open = own.by("player_id").get((id,))
        rows.append(
            [
                Cell(team.surnames[id]),
                Cell(said[man.threat]),
                Cell(man.attempts, every),
                rate,
                size(left_open),
                points(left_open),
                Cell(record),
            ]
        )
    rows.append(
        [
            Cell(capital(team.league)),
            Cell(""),
            Cell(),
            Cell(),
            size(league.whole),
            points(league.whole),
            Cell(),
        ]
    )
    columns = [
        *(
            text("player", "Player"),
            text("verdict", "Verdict"),
            count("threes", "Threes"),
            percent("rate", "Made"),
        ),
        *(count("open", "Open", "No defender within 6 ft"), mean("points", "Points", "An open three")),
        Column("record", "On record", help="In the players file"),
    ]
    title = team.say("Who must not be left open, and who can be", "Who punishes being left open")
    return table("shooters", title, columns, rows)


def lineups(team: Scouted) -> Table:
    offense, defense = (
        {tuple(five.split(BETWEEN_IDS)): tally for (five,), tally in rows.by("five").items()}
        for rows in team.fives
    )
    order = {man.id: place for place, man in enumerate(team.regulars)}
    rows = [
        [
            Cell(
                ", ".join(team.surnames[id] for id in sorted(five, key=lambda id: order.get(id, len(order))))
            ),
            *(size(tally), points(tally), size(defense.get(five)), points(defense.get(five))),
        ]
        for five, tally in list(offense.items())[:LINEUPS]
    ]
    columns = [text("five", "Five"), *YIELD[:2], count("guarded", "Plays against"), mean("allowed", "Points")]
    caption = (
        "The most used, by the five who began each possession. Under 200 plays, a gap of 0.15 can be luck."
    )
    return table("lineups", "Lineups", columns, rows, caption)
