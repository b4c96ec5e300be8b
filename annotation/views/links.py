from django.conf import settings
from django.http import HttpRequest


def site_url(request: HttpRequest) -> str:
    """The start of a link that somebody else will open. The Host header is a last resort."""
    return str(settings.NIDENT_URL or request.build_absolute_uri("/").rstrip("/"))
