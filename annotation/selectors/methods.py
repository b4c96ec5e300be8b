"""The other methods' figures, as the report job left them, and their account for data cards."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F, QuerySet, Sum

from annotation.agreement import add_json
from annotation.models import Assignment, Finding, MethodCounts, Project, User
from annotation.selectors.access import managed_projects

METHODS_REPORT = "methods"

_COMPARED_PROJECTS = 10


def counts_by_language(project: Project) -> dict[str, Any]:
    """Each language's total of what `methods.counts.DocumentCounter` counts."""
    data = project.reports.filter(name=METHODS_REPORT).values_list("data", flat=True).first()
    return dict(sorted((data or {}).items()))


def add_counts(counts: Iterable[dict[str, Any]]) -> dict[str, Any]:
    total: dict[str, Any] = add_json([{}, *counts])
    return total


def findings(project: Project, topic: str, key: str = "") -> QuerySet[Finding]:
    found = Finding.objects.filter(counts__document__in=project.documents.in_corpus(), topic=topic)
    found = found.filter(key=key) if key else found
    return found.annotate(doc_key=F("counts__document__doc_key")).order_by("counts", "pk")


def merged_degrees(project: Project) -> dict[int, dict[str, int]]:
    """By document, how many of its merge's mentions have each degree."""
    rows = MethodCounts.objects.filter(document__in=project.documents.merged())
    return dict(rows.values_list("document", "counts__merged__degrees"))


def full_annotation_speeds(user: User) -> list[tuple[str, float]]:
    """Words an hour in the newest projects that the user manages and that make full chains."""
    timed = Assignment.objects.filter(
        member__project__in=managed_projects(user).exclude(task=Project.Task.FAST_TRACK),
        is_vote=True,
        state=Assignment.State.SUBMITTED,
        active_seconds__gt=0,
    )
    rows = (
        timed.values("member__project", name=F("member__project__name"))
        .annotate(words=Sum("document__token_count"), seconds=Sum("active_seconds"))
        .order_by("-member__project")[:_COMPARED_PROJECTS]
    )
    return [(row["name"], 3600 * row["words"] / row["seconds"]) for row in rows]


def describe_methods(project: Project) -> list[str]:
    """What a reader of the corpus must know beyond the merge."""
    sentences = []
    if project.is_partial:
        sentences.append(
            "The chains are partial. Annotators marked only the antecedents of pronouns (the "
            "fast-track method of Mitkov et al. 2000), so two phrases in different entities may "
            "still corefer. The pronouns carry the attribute `pronoun`."
        )
    if project.grades_chains:
        sentences.append(
            f"A reviewer graded the {project.graded_chains} chains explicitly. Where a document "
            "was graded, `explicitdegree`, `explicitfeature` and `explicittype` hold that one "
            "person's judgement; `identdegree` is always the merge's."
        )
    if project.names_features:
        sentences.append(
            "`nearidentfeature` is one reviewer's name for the respect in which a mention of "
            "degree 1 or 2 differs from the one before it."
        )
    if project.scheme:
        names = ", ".join(f"`{field.name}`" for field in project.scheme)
        sentences.append(
            f"The project's own scheme has {names}. Each holds the annotators' majority value, "
            "and none where they tie. They had no part in the merge of the chains."
        )
    if project.sends_translation:
        sentences.append("Annotators of a paired document could read its translation's plain text.")
    return sentences
