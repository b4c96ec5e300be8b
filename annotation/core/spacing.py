"""What to show between tokens, so that a tokenised corpus reads as text."""

from itertools import pairwise

import regex

from annotation.core.text import Text

_JOINS_PREVIOUS = regex.compile(
    r"[.,;:!?%…،؛؟\p{Pe}\p{Pf}]+|''|n['’]t|['’](?:s|m|d|re|ve|ll)", regex.IGNORECASE
)
_JOINS_NEXT = regex.compile(r"[¿¡$£\p{Ps}\p{Pi}]+|``|(?:[cdjlmnst]|qu)['’]", regex.IGNORECASE)
_UNSPACED_SCRIPT = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f！-･]")


def display_gaps(text: Text) -> list[str]:
    """What follows each token on the page: a space or nothing."""
    words = [position for position, token in enumerate(text.tokens) if token.form]
    pairs = [(text.tokens[left], text.tokens[right]) for left, right in pairwise(words)]
    # Words that touch show that the source kept its own spacing.
    if any(left.end == right.start for left, right in pairs):
        spaced = [left.end != right.start for left, right in pairs]
    else:
        spaced = _guess_spaces([text.tokens[position].form for position in words])
    gaps = [" "] * len(text.tokens)
    for position, has_space in zip(words, spaced, strict=False):
        gaps[position] = " " if has_space else ""
    return gaps


def _guess_spaces(forms: list[str]) -> list[bool]:
    spaced, in_quotes = [], False
    for left, right in pairwise(forms):
        in_quotes ^= left == '"'
        joined = (
            (in_quotes and '"' in (left, right))
            or "-" in (left, right)  # Tokenisers split at hyphens, and write a dash as "--".
            or _JOINS_PREVIOUS.fullmatch(right)
            or _JOINS_NEXT.fullmatch(left)
            or (_UNSPACED_SCRIPT.match(left[-1]) and _UNSPACED_SCRIPT.match(right))
        )
        spaced.append(not joined)
    return spaced
