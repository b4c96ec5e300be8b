from typing import Any

from annotation.models import Document, Event, Project, User


def log_event(
    action: str,
    *,
    actor: User | None,
    project: Project | None,
    person: User | None = None,
    document: Document | None = None,
    **details: Any,
) -> None:
    """Name people through `actor` and `person` only, never in `details`."""
    Event.objects.create(
        action=action,
        actor=actor,
        project=project,
        person=person,
        document=document,
        details=details,
    )
