"""The names that staff give to sets. Each is kept with its set's path, so it holds when games are added."""

from pathlib import Path
from typing import Annotated

import msgspec
from filelock import FileLock
from msgspec import Meta, Struct

from weakside.analysis.pipeline.safe_output import Output
from weakside.analysis.tables.openings import SECONDS
from weakside.engine.errors import WeaksideError

FILE = "set_names.json"
LONGEST_NAME = 40
_NUMBERS = 6 * len(SECONDS) * 2


class NamedSet(Struct):
    team_id: str
    id: str
    name: str
    path: Annotated[list[float], Meta(min_length=_NUMBERS, max_length=_NUMBERS)]


def named_sets(folder: Path) -> list[NamedSet]:
    try:
        return msgspec.json.decode((folder / FILE).read_text(encoding="utf-8-sig"), type=list[NamedSet])
    except FileNotFoundError:
        return []
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise WeaksideError(
            f"{folder / FILE} is not a list of named sets ({error}); mend or move it"
        ) from None


def save_name(folder: Path, named: NamedSet) -> None:
    """An empty name forgets the set."""
    if len(named.name) > LONGEST_NAME or not named.name.isprintable():
        raise WeaksideError(f"a set's name is at most {LONGEST_NAME} printable characters")
    output = Output(folder)
    with output.scratch() as scratch, FileLock(output.private / "names-lock"):
        others = [each for each in named_sets(folder) if (each.team_id, each.id) != (named.team_id, named.id)]
        for each in others:
            if (each.team_id, each.name.casefold()) == (named.team_id, named.name.casefold()):
                raise WeaksideError(f"set {each.id} is already called {each.name!r}")
        lines = map(msgspec.json.encode, [*others, named] if named.name else others)
        (scratch / FILE).write_bytes(b"[\n" + b",\n".join(lines) + b"\n]\n")
        (scratch / FILE).replace(folder / FILE)
