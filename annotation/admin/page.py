"""The frame of every page inside a project: access, navigation and actions."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, ClassVar, NamedTuple, TypeVar, cast

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import BadRequest
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.generic import TemplateView

from annotation.core.errors import InvalidError, NIdentError
from annotation.models import Project, User
from annotation.selectors.access import managed_projects

NAV_GROUPS = WORK, RESULTS, DATA, SET_UP = "Work", "Results", "Data", "Set-up"

ModelT = TypeVar("ModelT", bound=Model)
PageT = TypeVar("PageT", bound=type["ProjectPage"])


class Nav(NamedTuple):
    group: str
    position: int


class ProjectPage(TemplateView):
    """Served at /admin/projects/SLUG/`route` as `admin:project_NAME`, to managers only.

    A POST with `action=x` calls `do_x()`. That may return a response; otherwise the page is
    loaded again. A service's refusal becomes a message.
    """

    name: ClassVar[str]
    route: ClassVar[str]
    title: ClassVar[str] = ""
    nav: ClassVar[Nav | None] = None
    parent: ClassVar[str] = ""  # The entry to highlight, for a page with none of its own.

    project: Project
    user: User

    @classmethod
    def is_listed(cls, project: Project) -> bool:
        """Pages for methods that a project does not use stay out of its navigation."""
        return True

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.user = cast(User, request.user)
        self.project = get_object_or_404(managed_projects(self.user), slug=kwargs["slug"])

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if any("\0" in value for data in (request.GET, request.POST) for value in data.values()):
            raise BadRequest("A NUL character cannot be stored or searched for.")
        return super().dispatch(request, *args, **kwargs)

    def get_template_names(self) -> list[str]:
        return [self.template_name or f"admin/project/{self.name}.html"]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        frame = {"project": self.project, "title": self.title, "navigation": self._navigation()}
        return admin.site.each_context(self.request) | frame | super().get_context_data(**kwargs)

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        action = getattr(self, f"do_{request.POST.get('action')}", None)
        if action is None:
            raise BadRequest("This page has no such action.")
        try:
            response = action()
        except NIdentError as error:
            messages.error(request, error.message)
            response = None
        return response or redirect(request.get_full_path())

    def url(self, name: str, *args: object) -> str:
        return reverse(f"admin:project_{name}", args=[self.project.slug, *args])

    def succeed(self, message: str) -> None:
        messages.success(self.request, message)

    def show(self, **context: Any) -> HttpResponse:
        """The page again, with a bound form's errors for instance."""
        return self.render_to_response(self.get_context_data(**context))

    def paginate(self, rows: Any, size: int = 50) -> Page:
        return Paginator(rows, size).get_page(self.request.GET.get("page"))

    def posted(self, queryset: QuerySet[ModelT], field: str) -> ModelT:
        """The row whose id was posted in `field`. Pass a queryset of this project's rows."""
        return get_object_or_404(queryset, pk__in=self.posted_ids(field)[:1])

    def posted_ids(self, field: str) -> list[int]:
        values = self.request.POST.getlist(field)
        return [int(value) for value in values if value.isdecimal() and len(value) < 19]

    def cleaned(self, form: forms.BaseForm) -> dict[str, Any]:
        """For forms too small to show their errors in place."""
        if not form.is_valid():
            causes = (str(cause) for errors in form.errors.values() for cause in errors)
            raise InvalidError("invalid_value", " ".join(causes))
        return form.cleaned_data

    def apply_to_each(self, rows: Iterable[Any], act: Callable[[Any], object], done: str) -> None:
        """Goes on past refusals, and reports both outcomes. `done` has a {count} to fill in."""
        count, refusals = 0, []
        for row in rows:
            try:
                act(row)
                count += 1
            except NIdentError as error:
                refusals.append(error.message)
        if count:
            self.succeed(done.format(count=count))
        for refusal in list(dict.fromkeys(refusals))[:5]:
            messages.error(self.request, refusal)

    def _navigation(self) -> list[tuple[str, list[dict[str, Any]]]]:
        listed = [(page.nav, page) for page in PAGES if page.nav and page.is_listed(self.project)]
        listed.sort(key=lambda entry: (NAV_GROUPS.index(entry[0].group), entry[0].position))
        current = self.parent or self.name
        return [
            (
                group,
                [
                    {"title": page.title, "url": self.url(page.name), "on": page.name == current}
                    for _, page in entries
                ],
            )
            for group, entries in groupby(listed, key=lambda entry: entry[0].group)
        ]


PAGES: list[type[ProjectPage]] = []


def project_page(page: PageT) -> PageT:
    PAGES.append(page)
    return page
