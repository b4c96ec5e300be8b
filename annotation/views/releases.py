"""The page that a citation of a release points to."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from annotation.models import Project, User
from annotation.selectors.access import readable_projects
from annotation.selectors.guidelines import render_markdown
from annotation.selectors.releases import release_files, visible_releases


@login_not_required
@require_safe
def release(request: HttpRequest, slug: str, release: str) -> HttpResponse:
    user = request.user
    readable = readable_projects(user) if isinstance(user, User) else Project.objects.none()
    frozen = visible_releases(readable).exclude(frozen_at=None)
    found = get_object_or_404(frozen, project__slug=slug, name=release)
    _, _, body = found.card.partition("\n")  # The page draws the title itself.
    context = {
        "title": f"{found.project.name}, version {found}",
        "release": found,
        "card": render_markdown(body),
        "files": release_files(found),
    }
    return render(request, "annotation/release.html", context)
