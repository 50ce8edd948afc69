"""How the learned advice fared on games that it never saw."""

from msgspec import Struct


class Row(Struct):
    """A figure and its 95% interval; None where the games cannot give one."""

    label: str
    value: float | None
    low: float | None
    high: float | None
    unit: str


class Evidence(Struct, kw_only=True):
    """One test. `claim` says in a sentence what was found, whether or not it `passed`."""

    name: str
    passed: bool
    claim: str
    tested_on: str
    rows: list[Row]
