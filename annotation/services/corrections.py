"""Approved markables become a document's next version, and its annotators' work follows them.

A markable keeps its id, and so every decision about it, while it covers the same words. A moved
boundary may change what it refers to ("[his]" to "[his mother]"), so that takes a new id, which
nobody has decided yet. These are steps for the approval, which holds the document's lock.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from django.db.models import Q

from annotation.assist import Marked
from annotation.core.edits import Work
from annotation.core.errors import ConflictError
from annotation.core.layer import Layer
from annotation.core.markable import Markable
from annotation.core.mention import Mention
from annotation.formats.moving import move_mentions
from annotation.models import Assignment, Document, DocumentVersion, Project, Remark, Submission
from annotation.selectors.markables import REVIEW
from annotation.selectors.work import edit_log
from annotation.services.kinds import KINDS
from annotation.services.merges import set_merge
from annotation.services.places import mark_unfinished, settle
from annotation.services.work import store_submission


def approve_markables(document: Document, marked: Marked) -> None:
    old, repair = document.current, marked.repair
    if repair.text is not old.text and document.assignments.filter(kind=Project.Task.FREE).exists():
        raise ConflictError(
            "work_has_begun",
            "Annotators are marking their own mentions on these tokens. Undo your token repairs "
            "and dropped pronouns, then approve again.",
        )
    is_first = document.stage == Document.Stage.REVIEW
    ids = {} if is_first else _ids_on_new_tokens(old.markables, marked)
    # Nobody has seen the proposed ids, so the first approval numbers afresh in text order.
    fresh = count(1 if is_first else document.last_markable_id + 1)
    markables = [
        replace(each, id=ids.get(each.mention) or next(fresh)) for each in marked.markables
    ]
    unchanged = (old.text, old.markables, tuple(old.segments))
    if is_first or (repair.text, markables, marked.segments) != unchanged:
        _add_version(document, marked, markables, last_id=next(fresh) - 1)
        _carry_votes(document, old, marked)
        gone = {each.id for each in old.markables} - {each.id for each in markables}
        Remark.objects.filter(
            ~Q(assignment__kind=Project.Task.FREE),
            assignment__document=document,
            kind=Remark.Kind.WRONG,
            mention__in=gone,
        ).update(is_handled=True)
        outdate_drafts(document)


def outdate_drafts(document: Document) -> None:
    """An abandoned review's edits address markables that are no more, so it is never resumed."""
    drafts = document.assignments.filter(kind=REVIEW, state=Assignment.State.RELEASED)
    drafts.update(release_cause=Assignment.Cause.OUTDATED)


def _ids_on_new_tokens(markables: Sequence[Markable], marked: Marked) -> dict[Mention | None, int]:
    return {marked.repair.mention(each.mention.parts): each.id for each in reversed(markables)}


def _add_version(
    document: Document, marked: Marked, markables: Sequence[Markable], *, last_id: int
) -> None:
    old, text = document.current, marked.repair.text
    reference = old.reference and _on_new_tokens(old.reference, marked)
    document.version = DocumentVersion.objects.create(
        document=document,
        number=old.number + 1,
        text_json=text.to_json(),
        markables_json=[markable.to_json() for markable in markables],
        reference_json=reference and reference.to_json(),
        segments=list(marked.segments),
        proposed_from=old.proposed_from,
    )
    # The stored form is what later reads will see, down to lists in place of tuples.
    document.version.refresh_from_db()
    document.stage, document.token_count = Document.Stage.READY, len(text.tokens)
    document.markable_count, document.last_markable_id = len(markables), last_id
    document.save(
        update_fields=["version", "stage", "token_count", "markable_count", "last_markable_id"]
    )


def _on_new_tokens(layer: Layer, marked: Marked) -> Layer:
    repair = marked.repair
    return move_mentions(layer, lambda each: repair.mention(each.parts), lambda h: repair.span(*h))


def _carry_votes(document: Document, old: DocumentVersion, marked: Marked) -> None:
    """Each submission is made again on the new version, or reopened if it has something to add."""
    set_merge(document, None)
    votes = Submission.objects.votes().filter(assignment__document=document).order_by("pk")
    for submission in votes.select_related("assignment__member__user"):
        assignment = submission.assignment
        assignment.document = document
        kind, work = KINDS[assignment.kind], Work(edit_log(assignment))
        decided, total = kind.progress(assignment, work)
        # Work that was imported has no log to go on from, and whoever has left cannot be asked.
        member = assignment.member
        is_here = member.is_active and member.user.is_active and member.role in kind.claimed_by
        if is_here and assignment.revision > 0 and decided < total:
            mark_unfinished(assignment)
            continue
        if assignment.revision > 0 and decided == total:
            layer = kind.conclude(assignment, work)
        else:
            layer = _without_removed(_on_new_tokens(submission.layer, marked), old, marked)
        carried = store_submission(assignment, layer)
        Submission.objects.filter(pk=carried.pk).update(
            is_blind=submission.is_blind,
            guidelines=submission.guidelines_id,
            asked=submission.asked,
        )
    settle(document)


def _without_removed(layer: Layer, old: DocumentVersion, marked: Marked) -> Layer:
    removed = _ids_on_new_tokens(old.markables, marked).keys() - {
        markable.mention for markable in marked.markables
    }
    return move_mentions(layer, lambda mention: None if mention in removed else mention)
