"""Turning the papers' other methods on and off. Turning one off keeps all its work."""

from typing import Any

from django.db import transaction

from annotation.core.errors import ConflictError
from annotation.models import Assignment, Project, User
from annotation.selectors.explicit import GRADING, submitted_reviews
from annotation.services.merges import mark_changed
from annotation.services.permissions import require_manager
from annotation.services.projects import lock_project, update_project
from annotation.services.reports import queue_report

# Once there is work of the kind, another value would make that work mean something else.
_FIXED_BY = {
    "graded_chains": (GRADING, "The chains to grade cannot change once grading has begun."),
    "pronoun_words": (Project.Task.FAST_TRACK, "The pronouns cannot change once work has begun."),
}


@transaction.atomic
def choose_methods(*, project: Project, actor: User, **settings: Any) -> Project:
    require_manager(actor, project)
    before = lock_project(project)
    assignments = Assignment.objects.filter(member__project=project)
    for name, (kind, refusal) in _FIXED_BY.items():
        is_changed = name in settings and settings[name] != getattr(before, name)
        if is_changed and assignments.filter(kind=kind).exists():
            raise ConflictError("work_has_begun", refusal)
    project = update_project(project=project, actor=actor, **settings)
    if project.uses_explicit != before.uses_explicit:
        reviewed = submitted_reviews().values("assignment__document")
        for document in project.documents.filter(pk__in=reviewed).order_by("pk"):
            mark_changed(document)
    if project.uses_methods:
        queue_report(project)
    return project
