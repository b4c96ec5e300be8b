from django.db import models

from annotation.core.mention import Mention
from annotation.merge.adjudication import Action, Ruling
from annotation.models.document import Document
from annotation.models.user import User


class Decision(models.Model):
    """A manager's ruling on a merged document. It is kept apart, and outlives any one merge."""

    document = models.ForeignKey(Document, models.PROTECT, related_name="decisions")
    action = models.CharField(max_length=10, choices=[(each.value, each.value) for each in Action])
    mentions = models.JSONField()
    quotes = models.JSONField(help_text="The mentions' words, to notice that a text has changed.")
    degree = models.PositiveSmallIntegerField(null=True)
    reason = models.TextField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        first, *others = (f"“{quote}”" for quote in self.quotes)
        match Action(self.action):
            case Action.MOVE:
                return f"Move {first} to the entity of {others[0]}"
            case Action.JOIN:
                return f"Join the entities of {first} and {others[0]}"
            case Action.SPLIT:
                return f"Split off {first}" + (f" and {len(others)} more" if others else "")
            case Action.DEGREE:
                return f"Give {first} degree {self.degree}"

    @property
    def ruling(self) -> Ruling:
        return Ruling(Action(self.action), list(map(Mention.from_json, self.mentions)), self.degree)
