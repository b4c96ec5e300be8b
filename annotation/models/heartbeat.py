from django.db import models


class Heartbeat(models.Model):
    """When a message from the scheduler last came through the broker to a worker of this queue."""

    queue = models.CharField(max_length=20, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Heartbeat of {self.queue}"
