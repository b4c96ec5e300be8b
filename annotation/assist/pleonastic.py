"""Find the "it" that refers to nothing, by word patterns in the manner of Paice and Husk (1987)."""

from collections.abc import Sequence

import regex

_REACH = 14


def _any(words: str) -> str:
    """One of these words and the space after it. An underscore is a space inside a phrase."""
    return f"(?:(?:{'|'.join(words.split())}) )".replace("_", " ")


_WORD = r"(?:\w+ )"
_AUXILIARIES = (
    _any(
        r"n't not never also still now just always often then \w+ly has had have does did will 'll "
        r"would 'd may might must can could should to"
    )
    + "*"
)
_BE = _any("is was 's be been becomes? became remains? seems? seemed")
_DEGREES = _any(r"n't not very quite so too more most less pretty rather also an? no \w+ly") + "*"
_JUDGEMENT = _any(
    r"\w+(?:ible|able|ant|ent|ful|ial|ical|ary|ous) (?:un)?(?:clear|likely|fair|wise|safe|usual) "
    "true (?:un)?certain common easy easier hard harder difficult good better best bad worse nice "
    "great right wrong odd strange rare natural normal vital illegal plain sad fun okay "
    "interesting surprising amazing tempting time pity shame mistake wonder fact pleasure"
)
_CLAUSE = f"(?:{_any('that to whether if how why what when')}|for {_WORD}{{1,3}}to )"
_REPORTED = _any(
    "said known thought believed expected reported estimated announced assumed argued claimed "
    "agreed decided found hoped noted suggested recommended shown understood revealed confirmed"
)
_WEATHER_OR_TIME = _any(
    r"raining snowing pouring sunny cloudy windy foggy rainy midnight noon dawn dusk too_late "
    r"getting_(?:dark|late) \w+_o'clock (?:mon|tues|wednes|thurs|fri|satur|sun)day worth_\w+ing"
)
_SEEMS = _any("(?:seem|appear|happen|follow|look|sound)(?:s|ed)?")
_FINDS = _any("makes? made making finds? found thinks? thought considers? considered is was")
_AFTER_IT = (
    f"{_BE}{_DEGREES}(?:{_JUDGEMENT}{_CLAUSE}|{_REPORTED}that |{_WEATHER_OR_TIME})",
    f"{_SEEMS}(?:to {_WORD})?{_any('that as_if as_though')}",
    _any("turn(?:s|ed)?_out (?:rain|snow)(?:s|ed)? occur(?:s|red)_to"),
    f"{_any('takes? took')}{_WORD}{{1,4}}to ",
    f"{_any('is was')}{_WORD}{{1,3}}who ",
)
_AFTER_IL = (
    _any("y_(?:en_)?(?:a|avait|eut|aura|aurait|ait) faut fallait fallut faudra faudrait suffit"),
    _any("pleut pleuvait neige neigeait s'_agit s'_agissait vaut_mieux"),
    _any("semble semblait paraît arrive se_peut") + _any("que qu'"),
    _any("fait faisait") + _any("beau chaud froid nuit jour"),
    _any("est(?:_pas)? était(?:_pas)?")
    + _any(r"\w+ble vrai temps nécessaire important facile difficile")
    + _any("de d' que qu'"),
)
_BEFORE_THE_VERB = _any("ne n' me lui nous vous leur en") + "*"

# A pattern is matched from the word before the pronoun.
_PATTERNS = {
    "en": regex.compile(
        rf"\S+ it {_AUXILIARIES}(?:{'|'.join(_AFTER_IT)})"
        f"|{_FINDS}it {_DEGREES}{_JUDGEMENT}{_CLAUSE}"
    ),
    "fr": regex.compile(
        rf"\S+ il {_BEFORE_THE_VERB}(?:{'|'.join(_AFTER_IL)})|(?:faut|fallait) il "
    ),
}
_PRONOUNS = {"en": "it", "fr": "il"}


def is_pleonastic(words: Sequence[str], position: int, language: str) -> bool:
    """`words` are folded as in the lexicon. Catalan and Spanish have no such pronoun."""
    if words[position] != _PRONOUNS.get(language):
        return False
    previous = words[position - 1] if position else ""
    context = " ".join([previous or ".", *words[position : position + _REACH], ""])
    return _PATTERNS[language].match(context) is not None
