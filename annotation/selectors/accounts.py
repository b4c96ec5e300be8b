"""Whose accounts a person looks after, and which invitations still open."""

from django.db.models import Q, QuerySet

from annotation.models import ApiToken, Invitation, Member, Role, User
from annotation.selectors.access import managed_projects


def governed_accounts(actor: User) -> QuerySet[User]:
    """Those that the actor may give a password link.

    A password link hands over the account, so the account must open nothing that the actor cannot
    open already. Membership alone is not enough, since a manager can add anybody by name.
    """
    if not actor.is_active:
        return User.objects.none()
    if actor.is_superuser:
        return User.objects.exclude(pk=actor.pk)
    projects = managed_projects(actor)
    invited = Invitation.objects.filter(project__in=projects, made_account=True)
    beyond = Member.objects.filter(~Q(project__in=projects) | Q(role=Role.MANAGER))
    return User.objects.filter(
        pk__in=invited.values("accepted_by"), is_active=True, is_superuser=False, is_manager=False
    ).exclude(pk__in=beyond.values("user"))


def anonymisable_accounts(actor: User) -> QuerySet[User]:
    """The governed ones, and those that stand for the authors of imported annotations."""
    outside = Member.objects.filter(project__in=managed_projects(actor), is_outside=True)
    return governed_accounts(actor) | User.objects.filter(pk__in=outside.values("user"))


def waiting_invitation(secret: str) -> Invitation | None:
    """An invitation is worth no more than its author's present right to invite."""
    invitations = Invitation.objects.select_related("project", "created_by")
    invitation = invitations.filter(digest=ApiToken.digest_of(secret)).first()
    if invitation is None or invitation.state != Invitation.State.WAITING:
        return None
    author = invitation.created_by
    still_manages = managed_projects(author).filter(pk=invitation.project_id).exists()
    return invitation if author.is_active and still_manages else None
