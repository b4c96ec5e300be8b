from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint
from annotation.api.jobs import JobSerializer
from annotation.services.imports import start_import


class ImportSerializer(serializers.Serializer):
    file = serializers.FileField()


class ImportList(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Import a file's documents, all or none."""
        project = self.get_project()
        data = self.validate(ImportSerializer, request.data)
        job = start_import(project=project, actor=self.user, **data)
        return Response(JobSerializer(job).data, 202)
