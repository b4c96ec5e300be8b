from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint
from annotation.models import Job
from annotation.selectors.access import visible_jobs


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "kind", "state", "done", "total", "message", "result", "error"]
        read_only_fields = fields


class JobDetail(Endpoint):
    serializer_class = JobSerializer

    def get(self, request: Request, id: int) -> Response:
        """How far a job is, and its result or error."""
        job = get_object_or_404(self.in_scope(visible_jobs(self.user), "project"), pk=id)
        return Response(JobSerializer(job).data)
