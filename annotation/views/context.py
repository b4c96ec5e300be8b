from typing import Any

from django.http import HttpRequest

from annotation.models import User
from annotation.selectors.access import may_use_admin


def top_bar(request: HttpRequest) -> dict[str, Any]:
    """A callable, so that only templates which show the bar pay for its query."""
    return {"may_use_admin": lambda: isinstance(request.user, User) and may_use_admin(request.user)}
