"""The read behind every save, in SQL: compiling it with the ORM took two fifths of a save."""

from annotation.models import Assignment, Document, Member, Project, User

_OWN_ASSIGNMENT = """
    SELECT assignment.*, document.project_id, document.token_count, document.last_markable_id
    FROM annotation_assignment AS assignment
    JOIN annotation_member AS member ON member.id = assignment.member_id
    JOIN annotation_document AS document ON document.id = assignment.document_id
    WHERE assignment.id = %s AND member.user_id = %s AND member.is_active
"""
_PROJECT = "SELECT * FROM annotation_project WHERE id = %s"
_MAX_ID = 2**63 - 1


def assignment_for_saving(user: User, assignment_id: int) -> Assignment | None:
    """As in `own_assignments`, but its member and document load their other fields on demand."""
    if assignment_id > _MAX_ID:
        return None
    for assignment in Assignment.objects.raw(_OWN_ASSIGNMENT, [assignment_id, user.pk]):
        row, database = vars(assignment), assignment._state.db
        document = Document.from_db(
            database,
            ["id", "project_id", "token_count", "last_markable_id"],
            [row["document_id"], row["project_id"], row["token_count"], row["last_markable_id"]],
        )
        [document.project] = Project.objects.raw(_PROJECT, [document.project_id])
        assignment.document = document
        assignment.member = Member.from_db(database, ["id", "user_id"], [row["member_id"], user.pk])
        return assignment
    return None
