from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotation import formats
from annotation.api.base import Endpoint
from annotation.selectors.corpus import merged_documents
from annotation.services.permissions import require_reader


class CorpusQuerySerializer(serializers.Serializer):
    view = serializers.ChoiceField(["merged", "clear"], default="merged")


class Corpus(Endpoint):
    @extend_schema(parameters=[CorpusQuerySerializer], responses=bytes)
    def get(self, request: Request, slug: str, format_name: str) -> StreamingHttpResponse:
        """The documents merged so far."""
        project = self.get_project()
        require_reader(self.user, project)
        chosen = formats.FORMATS.get(format_name)
        if chosen is None or not chosen.writable:
            raise Http404
        query = self.validate(CorpusQuerySerializer, request.query_params)
        documents = merged_documents(project, clear=query["view"] == "clear")
        disposition = content_disposition_header(True, f"{slug}.{chosen.extension.lstrip('.')}")
        return StreamingHttpResponse(
            formats.write(format_name, documents),
            content_type=chosen.media_type,
            headers={"Content-Disposition": disposition},
        )
