from django.db import models

from annotation.models.document import Document
from annotation.models.project import Project
from annotation.models.user import User


class Event(models.Model):
    """Who did what. People appear only as keys, so that anonymising one reaches the history."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="events")
    actor = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", help_text="Empty for the server itself."
    )
    action = models.CharField(max_length=100, help_text="In the past tense: “released a place”.")
    person = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="events")
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.action
