"""The reads behind every save: who is asking, and their assignment."""

from django.contrib.sessions.models import Session
from django.db.models import BigIntegerField, CharField, DateTimeField
from django.utils import timezone

from annotation.models import ApiToken, Assignment, User
from annotation.selectors.prepared import ID, Prepared, Slot

_KEY = Slot("key", CharField())

_SESSION = Prepared(
    Session.objects.filter(pk=_KEY, expire_date__gt=Slot("now", DateTimeField())).only(
        "session_data"
    )
)
_USER = Prepared(User.objects.filter(pk=ID, is_active=True))
_TOKEN = Prepared(ApiToken.objects.filter(digest=_KEY).select_related("user"))
_ASSIGNMENT = Prepared(
    Assignment.objects.filter(pk=ID, member__is_active=True)
    .select_related("member", "document__project")
    .only(
        *("kind", "last_active_at", "member__user_id"),
        *("document__project", "document__token_count", "document__last_markable_id"),
    )
)


def live_session(key: str) -> Session | None:
    return _SESSION.first(key=key, now=timezone.now())


def active_user(user_id: int) -> User | None:
    return _USER.first(id=user_id)


def token_for(secret: str) -> ApiToken | None:
    return _TOKEN.first(key=ApiToken.digest_of(secret))


def assignment_for_saving(user: User, assignment_id: int) -> Assignment | None:
    """As in `own_assignments`, but the fields that a save does not need load on demand."""
    if assignment_id > BigIntegerField.MAX_BIGINT:
        return None
    assignment = _ASSIGNMENT.first(id=assignment_id)
    return assignment if assignment and assignment.member.user_id == user.pk else None
