"""Fast-track: N blind annotators mark each pronoun's antecedents, and nothing else."""

from dataclasses import replace
from typing import Any

from annotation.core.edits import NOTE, WRONG, Op, Work
from annotation.core.layer import Layer
from annotation.core.markable import Markable
from annotation.core.partial import Marks, find_pronouns, partial_layer, window_start
from annotation.methods.fast_track import AMBIGUOUS, ANTECEDENT, NO_ANTECEDENT, decided_marks
from annotation.models import Assignment, Project
from annotation.selectors.work import working_version
from annotation.services.kinds.base import Vote
from annotation.services.kinds.chains import require_decided


class FastTrack(Vote):
    name = Project.Task.FAST_TRACK.value
    label = "Fast-track pronouns"

    def ops(self, project: Project) -> list[Op]:
        return [ANTECEDENT, NO_ANTECEDENT, NOTE, WRONG, *[AMBIGUOUS] * project.allow_ambiguous]

    def describe(self, assignment: Assignment) -> dict[str, Any]:
        text = working_version(assignment).text
        windows = [[each.id, window_start(text, each.mention)] for each in _pronouns(assignment)]
        return {"pronouns": windows, "ambiguous": assignment.document.project.allow_ambiguous}

    def conclude(self, assignment: Assignment, work: Work) -> Layer:
        version, pronouns = assignment.document.current, _pronouns(assignment)
        marks = _marks(assignment, pronouns, work)
        require_decided(version.text, [each for each in pronouns if each.mention not in marks])
        layer = partial_layer((markable.mention for markable in version.markables), marks)
        return replace(layer, heads={m.mention: m.head for m in version.markables if m.head})

    def progress(self, assignment: Assignment, work: Work) -> tuple[int, int]:
        pronouns = _pronouns(assignment)
        return len(_marks(assignment, pronouns, work)), len(pronouns)


def _pronouns(assignment: Assignment) -> list[Markable]:
    document, version = assignment.document, working_version(assignment)
    text = replace(version.text, language=document.language)
    markable_of = {markable.mention: markable for markable in version.markables}
    words = document.project.pronoun_words.replace(",", " ").split()
    return [markable_of[mention] for mention in find_pronouns(text, markable_of, words)]


def _marks(assignment: Assignment, pronouns: list[Markable], work: Work) -> Marks:
    return decided_marks(working_version(assignment).markables, pronouns, work)
