"""The figures and calibration plots of the model cards, from the manifests of a model folder."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from weakside.analysis.measures.bootstrap import Estimate
from weakside.engine.errors import WeaksideError
from weakside.engine.models.sets import SETS, read_manifest
from weakside.kernels.court import ZONES
from weakside.training.eav.scores import Figures

Sets = dict[str, Figures]  # by the set's name

HEADING = "## Figures\n"
SECTION = re.compile(rf"^{HEADING}.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)
BASELINES = {"shot": "Distance alone", "pass": "Distance from the lane alone", "catch": "Distance alone"}
BY_ZONE = "By zone, a mean forecast is marked if it is outside the interval of the share that was made."
COLOURS = {"default": "#1b6ca8", "paper": "#d9822b"}


def number(value: float | None, digits: int = 3) -> str:
    return "n/a" if value is None else f"{value:.{digits}f}"


def interval(figure: Estimate, digits: int = 3) -> str:
    bounds = f" ({number(figure['low'], digits)} to {number(figure['high'], digits)})"
    return number(figure["value"], digits) + ("" if figure["low"] is None else bounds)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(
        "| " + " | ".join(map(str, row)) + " |" for row in (header, ["---"] * len(header), *rows)
    )


def score_table(sets: Sets, net: str) -> str:
    own = sets["default"][net]
    rivals = {f"`{name}`": figures[net]["net"] for name, figures in sets.items()}
    rivals |= {BASELINES[net]: own["baseline"], "A constant": own["constant"]}
    rows = (
        (
            name,
            *(interval(scores[score]) for score in ("auc", "log_loss")),
            *(
                number(score)
                for score in (scores["calibration_error"]["value"], scores["chance_calibration_error"])
            ),
            number(scores["mean"]["value"]),
        )
        for name, scores in rivals.items()
    )
    return table(
        ("Model", "AUC", "Log loss", "Calibration error", "That of luck alone", "Mean forecast"), rows
    )


def zone_table(sets: Sets, net: str, zones: str, title: str) -> str:
    def forecast(zone: Figures) -> str:
        low, high = zone["observed"]["low"], zone["observed"]["high"]
        return number(zone["forecast"]) + (
            " (outside)" if low is not None and not low <= zone["forecast"] <= high else ""
        )

    own = sets["default"][net][zones]
    rows = (
        (
            f"`{name}`",
            own[name]["rows"],
            interval(own[name]["observed"]),
            *(forecast(each[net][zones][name]) for each in sets.values()),
        )
        for name in ZONES
    )
    return table((title, "Shots", "Share made", *(f"`{name}`" for name in sets)), rows)


def side_by_side(sets: Sets, part: str, labels: dict[str, str], digits: int) -> list[tuple[str, ...]]:
    return [
        (label, *(interval(each[part][key], digits) for each in sets.values()))
        for key, label in labels.items()
    ]


def net_card(sets: Sets, net: str, what: str) -> list[str]:
    own = sets["default"][net]
    return [
        f"These are from {own['rows']:,} {what} in {sets['default']['games']} test games. Of those, "
        f"{own['failures']:,} failed, so the share that succeeded is {interval(own['observed'])}.\n"
        "Even a perfect forecast has some calibration error from luck alone, which stands beside it.",
        score_table(sets, net),
        f"![Forecast against outcome, by tenth of the forecasts]({net}.png)",
    ]


def shot_card(sets: Sets) -> list[str]:
    labels = {
        "raw": "Summed shot values",
        "adjusted": "The same, adjusted by the team's shooting in training games",
        "shot_count": "The number of shots alone",
        "per_shot": "Mean shot value, against points a shot",
    }
    return [
        *net_card(sets, "shot", "shots"),
        BY_ZONE,
        zone_table(sets, "shot", "zones", "Zone"),
        "The next table correlates each forecast with a team's field-goal points in a game. "
        f"It has {sets['default']['points']['teams']} such totals.",
        table(("Forecast", *(f"r of `{name}`" for name in sets)), side_by_side(sets, "points", labels, 2)),
    ]


def pass_card(sets: Sets) -> list[str]:
    found = interval(sets["default"]["pass"]["target_found"])
    return [
        *net_card(sets, "pass", "passes"),
        f"The share of completed passes whose first flight points at the receiver is {found}.",
    ]


def catch_card(sets: Sets) -> list[str]:
    saved = interval(sets["default"]["catch"]["loss_saved"])
    return [
        *net_card(sets, "catch", "shots within 2 s of a pass"),
        f"Shot for shot, `default` has the lower log loss by {saved}.",
        BY_ZONE,
        zone_table(sets, "catch", "zones", "Zone of the shot"),
        zone_table(sets, "catch", "catch_zones", "Zone of the catch, as known at the pass"),
    ]


CARDS = {"shot": shot_card, "pass": pass_card, "catch": catch_card}


def draw_calibration(sets: Sets, net: str, path: Path) -> None:
    figure = Figure(figsize=(7.5, 3.6), layout="constrained")
    for axes, (name, figures) in zip(figure.subplots(1, len(sets)), sets.items(), strict=True):
        points = [(tenth["forecast"], tenth["observed"]) for tenth in figures[net]["reliability"]]
        axes.plot([x for x, _ in points], [seen["value"] for _, seen in points], "o", color=COLOURS[name])
        for x, seen in points:
            if seen["low"] is not None:
                axes.vlines(x, seen["low"], seen["high"], COLOURS[name])
        low, high = min(axes.get_xlim()[0], axes.get_ylim()[0]), max(axes.get_xlim()[1], axes.get_ylim()[1])
        axes.plot([low, high], [low, high], color="0.7", linewidth=1, zorder=0)
        axes.set(
            title=name, xlabel="forecast", ylabel="observed", xlim=(low, high), ylim=(low, high), aspect=1
        )
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100, metadata={"Software": None})


def check_cards(folder: Path) -> None:
    """Refuse, before any training, a folder in which the cards would overwrite files that are not cards."""
    if folder.exists() and not folder.is_dir():
        raise WeaksideError(f"{folder} is a file: give a folder for the model cards")
    for name in CARDS:
        card = folder / f"{name}.md"
        if not (card.is_file() and card.read_bytes().startswith(b"# Model card")):
            for path in filter(Path.exists, (card, card.with_suffix(".png"))):
                raise WeaksideError(
                    f"{path} is not part of a model card: move it, or give --cards another folder"
                )


def write_cards(models: Path, folder: Path) -> None:
    """Write each card's "Figures" section, and leave the rest of a card that is already there."""
    sets = {name: read_manifest(models / name).metrics for name in SETS}
    folder.mkdir(parents=True, exist_ok=True)
    for name, paragraphs in CARDS.items():
        path = folder / f"{name}.md"
        card = path.read_text(encoding="utf-8") if path.exists() else f"# Model card: {name}\n"
        before, *after = SECTION.split(card)
        figures = (
            paragraphs(sets) if sets["default"] else ["No game fell in the test split, so there are none."]
        )
        path.write_text(
            "\n\n".join([before.rstrip(), HEADING.rstrip(), *figures, *after]).rstrip() + "\n", "utf-8"
        )
        if name in BASELINES and sets["default"]:
            draw_calibration(sets, name, folder / f"{name}.png")
