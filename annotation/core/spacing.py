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
    words = [token for token in text.tokens if token.form]
    spaced = [left.end != right.start for left, right in pairwise(words)]
    # Words that touch show that the source kept its own spacing.
    if all(spaced):
        spaced = _guess_spaces([word.form for word in words])
    after_word = iter(spaced)
    return [" " if not token.form or next(after_word, True) else "" for token in text.tokens]


def _guess_spaces(forms: list[str]) -> list[bool]:
    # A text has far fewer different words than words, so each is matched once.
    vocabulary = set(forms)
    # Tokenisers split at hyphens, and write a dash as "--".
    joins_previous = {"-", *filter(_JOINS_PREVIOUS.fullmatch, vocabulary)}
    joins_next = {"-", *filter(_JOINS_NEXT.fullmatch, vocabulary)}
    letters = {form[edge] for form in vocabulary for edge in (0, -1)}
    unspaced = set(filter(_UNSPACED_SCRIPT.match, letters))

    spaced, in_quotes = [], False
    for left, right in pairwise(forms):
        in_quotes ^= left == '"'
        joined = (
            (in_quotes and '"' in (left, right))
            or right in joins_previous
            or left in joins_next
            or (left[-1] in unspaced and right[0] in unspaced)
        )
        spaced.append(not joined)
    return spaced
