"""The REST API."""

from typing import Any

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.api.authentication.TokenAuthentication",
        "annotation.api.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["annotation.api.authentication.IsInScope"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "annotation.api.negotiation.IgnoreAccept",
    "DEFAULT_PAGINATION_CLASS": "annotation.api.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "annotation.api.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["annotation.api.throttles.Throttle"],
    "EXCEPTION_HANDLER": "annotation.api.errors.handle_exception",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}

SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "NIdent",
    "VERSION": "1",
    "DESCRIPTION": (
        "Send `Authorization: Token …`, with a token from your account page. Errors are "
        '`{"code", "message", "details"}`, and lists are paged as `{"results", "next"}`.'
    ),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    # Enums stay where they are used, so that two fields of one name need no names invented.
    "POSTPROCESSING_HOOKS": [],
}
