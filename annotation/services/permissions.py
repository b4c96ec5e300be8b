from annotation.core.errors import ForbiddenError
from annotation.models import Project, User
from annotation.selectors.access import managed_projects, readable_projects


def require_manager(actor: User, project: Project) -> None:
    if not managed_projects(actor).filter(pk=project.pk).exists():
        raise ForbiddenError("not_a_manager", "Only a manager of this project can do that.")


def require_reader(actor: User, project: Project) -> None:
    if not readable_projects(actor).filter(pk=project.pk).exists():
        raise ForbiddenError(
            "not_a_reader", "Only this project's managers and readers can see its results."
        )
