"""Finding what a person meant by a name."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping

from weakside.engine.errors import WeaksideError


def find(text: str, choices: Mapping[str, Iterable[str]], what: str) -> int:
    """The place in `choices`, each a label and its other names, of the one that `text` names.

    Case, accents, spaces and punctuation do not matter. A name's last word will do if only one has it.
    """
    wanted, labels = _plain(text), list(choices)
    names = [[label, *others] for label, others in choices.items()]
    whole = [{_plain(name) for name in each} for each in names]
    last_words = [{_plain(word) for name in each for word in name.split()[1:]} for each in names]
    for spellings in (whole, last_words):
        found = [index for index, each in enumerate(spellings) if wanted in each and wanted]
        if len(found) == 1:
            return found[0]
        if found:
            raise WeaksideError(f"{what} {text!r} could be {' or '.join(labels[index] for index in found)}")
    likeness = [
        max(difflib.SequenceMatcher(None, wanted, name).ratio() for name in one | other)
        for one, other in zip(whole, last_words, strict=True)
    ]
    raise WeaksideError(f"unknown {what} {text!r}; the nearest is {labels[likeness.index(max(likeness))]!r}")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())
