"""Parts of a text that several readers and writers make in the same way."""

from collections.abc import Iterable, Mapping
from typing import Any

from annotation.core.text import Text, Turn

_NOBODY = {"", "-", "_"}


def turns_of(speakers: Iterable[str]) -> tuple[Turn, ...]:
    """From a speaker for each token."""
    turns, current = [], ""
    for position, name in enumerate(speakers):
        if (speaker := "" if name in _NOBODY else name) != current:
            turns.append(Turn(position, current := speaker))
    return tuple(turns)


def speakers_of(text: Text, nobody: str = "-") -> list[str]:
    """A speaker for each token."""
    speakers: list[str] = []
    current = nobody
    for start, speaker in (*text.turns, (len(text.tokens), "")):
        speakers += [current] * (start - len(speakers))
        current = speaker or nobody
    return speakers


def starts_of(positions: Iterable[int], token_count: int) -> tuple[int, ...]:
    """Sentence or paragraph starts, in order, from 0, and with none that would be empty."""
    return tuple(sorted({0, *(position for position in positions if position < token_count)}))


def seal(text: Text, format: str, **source: Any) -> Mapping[str, Any]:
    """A `source` that knows the tokens which it describes."""
    return {"format": format, "fingerprint": text.fingerprint, **source}


def source_of(text: Text, format: str) -> Mapping[str, Any] | None:
    """What this format kept when it read the text, unless the tokens have changed since."""
    source = text.source
    fits = source.get("format") == format and source.get("fingerprint") == text.fingerprint
    return source if fits else None
