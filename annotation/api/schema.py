"""The OpenAPI schema, and the page that shows it. Both are public, and hold no project's data."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_rendered(), content_type="application/json")


@login_not_required
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "annotation/api.html", {"title": "REST API"})


@cache
def _rendered() -> Any:
    return OpenApiJsonRenderer().render(
        SchemaGenerator().get_schema(public=True), renderer_context={}
    )
