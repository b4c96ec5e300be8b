"""Between characters and tokens, for the formats that point into running text."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from annotation.core.mention import Mention, Span
from annotation.core.text import ZERO_SIGN, Text, Token

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class TokenIndex:
    """Finds the tokens under a range of characters."""

    def __init__(self, text: Text) -> None:
        self._starts = [token.start for token in text.tokens]
        self._ends = [token.end for token in text.tokens]

    def span(self, start: int, end: int) -> Span | None:
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
        return (first, last) if first <= last and start < end else None

    def first_from(self, offset: int) -> int:
        return bisect_left(self._starts, offset)

    def mention(self, ranges: Iterable[Span]) -> Mention | None:
        parts = [span for start, end in ranges if (span := self.span(start, end))]
        return Mention.from_parts(parts) if parts else None


class Utf16:
    """Java and JavaScript count a character above U+FFFF as two."""

    def __init__(self, string: str) -> None:
        self._points = [match.start() for match in _ASTRAL.finditer(string)]
        self._units = [point + before for before, point in enumerate(self._points)]

    def to_units(self, point: int) -> int:
        return point + bisect_left(self._points, point)

    def to_points(self, unit: int) -> int:
        return unit - bisect_left(self._units, unit)


def compose(text: Text) -> Text:
    """The text with composed accents (NFC) and plain line ends, and offsets to match."""
    if _is_clean(text.string) and unicodedata.is_normalized("NFC", " ".join(text.forms)):
        return text
    cuts = sorted({0, len(text.string)}.union(*(token[1:] for token in text.tokens)))
    pieces, moved = [], {0: 0}
    for start, end in pairwise(cuts):
        pieces.append(_clean(text.string[start:end]))
        moved[end] = moved[start] + len(pieces[-1])
    tokens = tuple(
        Token(_clean(form), moved[start], moved[end]) for form, start, end in text.tokens
    )
    return replace(text, string="".join(pieces), tokens=tokens)


def _is_clean(string: str) -> bool:
    return "\r" not in string and unicodedata.is_normalized("NFC", string)


def _clean(string: str) -> str:
    return unicodedata.normalize("NFC", string.replace("\r\n", "\n").replace("\r", "\n"))


def spell_out(text: Text, *, zero: str = ZERO_SIGN) -> Text:
    """The text with every token as its own slice of the string: "del" becomes "de el"."""
    string = text.string
    pieces: list[str] = []
    tokens: list[Token] = []
    length, done, apart = 0, 0, False
    for form, start, end in text.tokens:
        gap = string[done:start]
        if tokens and not gap and (apart or not form or start < done):
            gap = " "
        apart, form = not form, form or zero
        pieces += (gap, form)
        length += len(gap) + len(form)
        tokens.append(Token(form, length - len(form), length))
        done = max(done, end)
    pieces.append(string[done:])
    return replace(text, string="".join(pieces), tokens=tuple(tokens))


def restore_zeros(text: Text) -> Text:
    """Undo the spelling of dropped pronouns, once mentions have found their tokens."""
    if ZERO_SIGN not in text.string:
        return text
    pieces, tokens, done, removed = [], [], 0, 0
    for form, start, end in text.tokens:
        if form == ZERO_SIGN:
            pieces.append(text.string[done:start].removesuffix(" "))
            removed += end - done - len(pieces[-1])
            done = end
            tokens.append(Token("", end - removed, end - removed))
        else:
            pieces.append(text.string[done:end])
            done = end
            tokens.append(Token(form, start - removed, end - removed))
    return replace(text, string="".join(pieces) + text.string[done:], tokens=tuple(tokens))
