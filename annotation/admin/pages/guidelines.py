from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpResponse

from annotation.admin.page import SET_UP, Nav, ProjectPage, project_page
from annotation.selectors.guidelines import PRESETS, preset_markdown, render_markdown
from annotation.services.projects import revise_guidelines


class GuidelinesForm(forms.Form):
    markdown = forms.CharField(
        label="Text, in Markdown",
        required=False,
        max_length=200_000,
        widget=forms.Textarea({"rows": 28, "dir": "auto"}),
    )

    def clean_markdown(self) -> str:
        # Browsers send CRLF, which would make an untouched text look like a new version.
        return str(self.cleaned_data["markdown"]).replace("\r\n", "\n") + "\n"


@project_page
class GuidelinesPage(ProjectPage):
    name = "guidelines"
    route = "guidelines/"
    title = "Guidelines"
    nav = Nav(SET_UP, 10)

    def get_context_data(self, markdown: str | None = None, **kwargs: Any) -> dict[str, Any]:
        saved = self.project.guidelines.latest().markdown
        markdown = self.chosen_text() or saved if markdown is None else markdown
        versions = self.project.guidelines.annotate(used=Count("submissions")).order_by("-number")
        return super().get_context_data(
            form=GuidelinesForm(initial={"markdown": markdown}, label_suffix=""),
            preview=render_markdown(markdown),
            is_draft=markdown != saved,
            versions=versions,
            presets=PRESETS,
            **kwargs,
        )

    def chosen_text(self) -> str | None:
        """The preset or earlier version that the address asks to start from."""
        source = self.request.GET.get("from", "")
        if source in PRESETS:
            return preset_markdown(source)
        texts = self.project.guidelines.values_list("number", "markdown")
        return next((markdown for number, markdown in texts if str(number) == source), None)

    def do_preview(self) -> HttpResponse:
        return self.show(**self.cleaned(GuidelinesForm(self.request.POST)))

    def do_save(self) -> None:
        data = self.cleaned(GuidelinesForm(self.request.POST))
        revise_guidelines(project=self.project, actor=self.user, **data)
        self.succeed("Saved. Annotators see this version from now on.")
