import pytest

from annotation.core.spacing import display_gaps
from annotation.core.text import Text, Token


def shown(text):
    return "".join(map("".join, zip(text.forms, display_gaps(text), strict=True))).strip()


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ('She said " no " ( twice ) , did n\'t she ?', 'She said "no" (twice), didn\'t she?'),
        ("¿ Vino l' Anna ?", "¿Vino l'Anna?"),
        ("猫 が いる 。", "猫がいる。"),
    ],
)
def test_a_tokenised_text_reads_as_text(tokens, expected):
    assert shown(Text.from_sentences("d", [tokens.split()])) == expected


def test_a_text_with_its_own_spacing_keeps_it():
    tokens = (Token("Oui", 0, 3), Token(",", 3, 4), Token("toi", 5, 8), Token("!", 9, 10))
    assert shown(Text("d", "Oui, toi !", tokens)) == "Oui, toi !"
