from fractions import Fraction
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models

_validate_notation = RegexValidator(
    r"^(\d+/0*[1-9]\d*|\d*\.?\d+)\Z", "Write a fraction such as 2/5, or a decimal such as 0.4."
)


def validate_share(value: str) -> None:
    _validate_notation(value)
    if Fraction(value) > 1:
        raise ValidationError("A share of the annotators lies between 0 and 1.")


class ShareField(models.CharField):
    """An exact share such as "2/5". Scores land right on thresholds, so a float will not do."""

    default_validators = [validate_share]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("max_length", 12)
        super().__init__(*args, **kwargs)
