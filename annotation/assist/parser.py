"""Parse with spaCy, an optional extra, keeping the text's own tokens and sentences."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from annotation.assist.syntax import Word
from annotation.core.errors import InvalidError
from annotation.core.text import Text

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

# spaCy's English and German models have labels of their own. The others use UD's.
_RELATIONS = {
    **dict.fromkeys(("dobj", "oa", "og", "op"), "obj"),
    **dict.fromkeys(("pobj", "npadvmod"), "obl"),
    **dict.fromkeys(("nsubjpass", "sb"), "nsubj"),
    **dict.fromkeys(("attr", "oprd", "pd"), "xcomp"),
    **dict.fromkeys(("dative", "da"), "iobj"),
    **dict.fromkeys(("poss", "ag"), "nmod:poss"),
    **dict.fromkeys(("relcl", "rc"), "acl:relcl"),
    **dict.fromkeys(("predet", "quantmod"), "det"),
    "preconj": "cc:preconj",
    "intj": "discourse",
    "app": "appos",
    "pnc": "flat",
    "ep": "expl",
}
_PIECE_TOKENS = 1000  # Bounds the parser's memory, whatever the length of the text.
_NO_WORD = Word("PRON", None, "root", {})


def installed_models() -> list[str]:
    """Found without importing spaCy, which takes seconds."""
    return sorted({point.name for point in entry_points(group="spacy_models")})


def default_model(language: str) -> str:
    """An installed model for the language, or "". A model's name begins with its language."""
    return next((name for name in installed_models() if name.startswith(f"{language}_")), "")


def check_model(name: str) -> None:
    """Only an installed model may be named, since spaCy would import any module or folder."""
    if name not in (installed := installed_models()):
        others = f", or choose {' or '.join(installed)}" if installed else ""
        raise InvalidError(
            "missing_model",
            f'The spaCy model "{name}" is not installed. Run `pip install spacy` and '
            f"`python -m spacy download {name}` where NIdent runs{others}.",
        )


@lru_cache(maxsize=2)
def _load(name: str) -> "Language":
    check_model(name)
    try:
        import spacy

        pipeline = spacy.load(name, exclude=["ner", "lemmatizer"])
    except (ImportError, OSError, ValueError) as error:
        raise InvalidError(
            "missing_model",
            f'The spaCy model "{name}" does not load ({error}). Run `pip install spacy` '
            f"and `python -m spacy download {name}` to get versions that match.",
        ) from error
    if "parser" not in pipeline.pipe_names:
        raise InvalidError(
            "missing_model", f'The spaCy model "{name}" has no parser. Choose a "core" model.'
        )
    return pipeline


def parse(text: Text, model: str, *, progress: Callable[[int], None]) -> list[Word]:
    """One word for each token. `progress` is told how many tokens are done."""
    pipeline = _load(model)
    from spacy.tokens import Doc

    words = [_NO_WORD] * len(text.tokens)
    starts = set(text.sentences)
    for piece in _pieces(text):
        # A file with no sentence breaks leaves them to the parser.
        breaks = [position in starts if len(starts) > 1 else None for position in piece]
        forms = [text.tokens[position].form for position in piece]
        for token in pipeline(Doc(pipeline.vocab, words=forms, sent_starts=[True, *breaks[1:]])):
            words[piece[token.i]] = _word(token, piece)
        progress(piece[-1] + 1)
    return words


def _pieces(text: Text) -> Iterator[list[int]]:
    """The positions of written words, in runs of whole sentences where those are short enough."""
    piece: list[int] = []
    for sentence in text.sentence_ranges:
        for first in range(sentence.start, sentence.stop, _PIECE_TOKENS):
            if len(piece) >= _PIECE_TOKENS:
                yield piece
                piece = []
            part = range(first, min(first + _PIECE_TOKENS, sentence.stop))
            piece.extend(position for position in part if text.tokens[position].form)
    if piece:
        yield piece


def _word(token: "Token", positions: list[int]) -> Word:
    head, relation = token.head, _RELATIONS.get(token.dep_, token.dep_.lower())
    features = token.morph.to_dict()
    if relation == "conj":
        # UD hangs every conjunct on the first, where the English models make a chain of them.
        while head.dep_ == "conj":
            head = head.head
    elif token.dep_ == "nk":
        relation = "obl" if head.pos_ == "ADP" else "amod"
    elif token.dep_ == "nmod" and token.lang_ == "en":
        relation = "compound"
    if token.tag_ in ("WDT", "WP", "WP$"):
        features["PronType"] = "Rel" if _in_relative_clause(token) else "Int"
    if token.tag_ == "EX":
        relation = "advmod"
    return Word(token.pos_, None if head.i == token.i else positions[head.i], relation, features)


def _in_relative_clause(token: "Token") -> bool:
    return any(ancestor.dep_ == "relcl" for ancestor in token.ancestors)
