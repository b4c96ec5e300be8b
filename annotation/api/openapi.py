"""What drf-spectacular cannot work out from the views."""

from typing import Any

from drf_spectacular import authentication, openapi
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers

_REFUSALS = {
    "400": "The request is not valid.",
    "401": "There is no valid token or session.",
    "403": "Your role or your token does not allow this.",
    "404": "It does not exist, or is somebody else's.",
    "409": "The stored state does not allow this now.",
    "429": "There were too many requests. Wait for `Retry-After` seconds.",
    "503": "The database or the disk is unavailable. Try again.",
}


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="For programs, such as `stale_revision`.")
    message = serializers.CharField(help_text="For people: the place and the cause.")
    details = serializers.DictField()


class AutoSchema(openapi.AutoSchema):
    def get_tags(self) -> list[str]:
        """Routes are grouped as their modules are."""
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_summary(self) -> str:
        return self.get_description().partition(". ")[0].removesuffix(".")

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        describe: Any = self._get_response_for_code
        refusals = {
            status: describe(OpenApiResponse(ErrorSerializer, cause), status)
            for status, cause in _REFUSALS.items()
        }
        return refusals | super()._get_response_bodies(direction)


class TokenScheme(authentication.TokenScheme):
    target_class = "annotation.api.authentication.TokenAuthentication"
    priority = 1


class SessionScheme(authentication.SessionScheme):
    target_class = "annotation.api.authentication.SessionAuthentication"
    priority = 1
