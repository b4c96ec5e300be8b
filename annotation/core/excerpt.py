"""Mentions with the words around them, for lists of examples."""

from itertools import groupby
from typing import NamedTuple

from annotation.core.mention import Mention
from annotation.core.spacing import display_gaps
from annotation.core.text import ZERO_SIGN, Text


class Piece(NamedTuple):
    """`mark` numbers, from 1, the innermost mention that the words are in; 0 is context."""

    words: str
    mark: int


Excerpt = list[Piece]


def excerpt(
    text: Text, *mentions: Mention, margin: int = 10, gaps: list[str] | None = None
) -> Excerpt:
    """Pass the text's `display_gaps` when taking many excerpts from it."""
    gaps = gaps or display_gaps(text)
    marks = {
        position: mark
        for mark, mention in sorted(enumerate(mentions, 1), key=lambda m: m[1].start - m[1].end)
        for position in mention.positions
    }
    last = len(text.tokens) - 1
    shown = {position for mention in mentions for position in _context(text, mention, margin)}
    pieces = [] if 0 in shown else [Piece("… ", 0)]
    for position in sorted(shown):
        mark = marks.get(position, 0)
        pieces.append(Piece(text.tokens[position].form or ZERO_SIGN, mark))
        if position + 1 in shown:
            pieces.append(Piece(gaps[position], mark if marks.get(position + 1) == mark else 0))
        elif position < last:
            pieces.append(Piece(" … ", 0))
    return [
        Piece("".join(piece.words for piece in run), mark)
        for mark, run in groupby(pieces, key=lambda piece: piece.mark)
    ]


def bracketed(pieces: Excerpt) -> str:
    """As plain text, with the mentions in square brackets."""
    return "".join(f"[{words}]" if mark else words for words, mark in pieces)


def _context(text: Text, mention: Mention, margin: int) -> range:
    """Where it cuts the text, it cuts at a word rather than at stray punctuation."""
    last = len(text.tokens) - 1
    start, end = max(mention.start - margin, 0), min(mention.end + margin, last)
    while 0 < start < mention.start and not text.tokens[start].form[:1].isalnum():
        start += 1
    while mention.end < end < last and not text.tokens[end].form[-1:].isalnum():
        end -= 1
    return range(start, end + 1)
