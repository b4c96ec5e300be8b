from django.core.validators import MaxLengthValidator
from django.db import models

from annotation.core.scheme import Field


class MethodOptions(models.Model):
    """A project's settings for the papers' other methods. All are off by default."""

    class Chains(models.TextChoices):
        IMPORTED = "imported", "The imported chains"
        MERGED = "merged", "The merged chains"

    grades_chains = models.BooleanField(
        "reviewers grade every link",
        default=False,
        help_text="They never see the merge's degrees, so that the two can be compared.",
    )
    graded_chains = models.CharField(
        "chains to grade", max_length=20, choices=Chains, default=Chains.MERGED
    )
    names_features = models.BooleanField(
        "reviewers name the feature of the merge's near-identity",
        default=False,
        help_text="They visit only the mentions that the merge gave degree 1 or 2.",
    )
    allow_ambiguous = models.BooleanField(
        "allow “ambiguous”",
        default=False,
        help_text="A third mark for a candidate, ?, which gives no vote.",
    )
    pronoun_words = models.TextField(
        "pronouns to visit",
        blank=True,
        validators=[MaxLengthValidator(5000)],
        help_text="Leave this empty for all the pronouns of English, Catalan, Spanish or French. "
        "For another language, or for fewer, list the words.",
    )
    uses_scheme = models.BooleanField("annotators add attributes and relations", default=False)
    scheme_json = models.JSONField(default=list, blank=True, editable=False)
    uses_pairs = models.BooleanField("pair documents with their translations", default=False)
    shows_translation = models.BooleanField(
        "annotators see the translation",
        default=True,
        help_text="Its words only, with no markables and no annotation.",
    )

    class Meta:
        abstract = True

    @property
    def uses_explicit(self) -> bool:
        return self.grades_chains or self.names_features

    @property
    def sends_translation(self) -> bool:
        return self.uses_pairs and self.shows_translation

    @property
    def scheme(self) -> list[Field]:
        """With its retired fields, and whether or not it is in use."""
        return [Field.from_json(field) for field in self.scheme_json]

    @property
    def asked_fields(self) -> list[str]:
        """The names of the fields that annotators are offered now."""
        return [field.name for field in self.scheme if self.uses_scheme and not field.is_retired]
