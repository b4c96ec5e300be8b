"""Numbers in templates, written as the tables write them."""

from django import template

from annotation.reports.table import COEFFICIENT, COUNT, PERCENT, RATIO, SCORE

register = template.Library()

_STYLES = {
    "coefficient": COEFFICIENT,
    "count": COUNT,
    "percent": PERCENT,
    "ratio": RATIO,
    "score": SCORE,
}


@register.filter
def figure(value: float | None, style: str) -> str:
    """`{{ share|figure:"percent" }}` gives "12.5%", or "not defined" for None."""
    return _STYLES[style].show(value)
