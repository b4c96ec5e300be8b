import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
            ],
            options={
                "verbose_name_plural": "batches",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("doc_key", models.CharField(max_length=255)),
                (
                    "fingerprint",
                    models.CharField(
                        help_text="Of the words as they were imported.", max_length=64
                    ),
                ),
                ("language", models.CharField(blank=True, max_length=35)),
                ("genre", models.CharField(blank=True, max_length=50)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("importing", "Importing"),
                            ("proposing", "Proposing markables"),
                            ("review", "Awaiting markable review"),
                            ("ready", "Ready"),
                        ],
                        default="ready",
                        max_length=20,
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("corpus", "Corpus"),
                            ("practice", "Practice"),
                            ("qualification", "Qualification"),
                        ],
                        default="corpus",
                        max_length=20,
                    ),
                ),
                ("is_withdrawn", models.BooleanField(default=False)),
                ("token_count", models.PositiveIntegerField()),
                ("markable_count", models.PositiveIntegerField()),
                (
                    "last_markable_id",
                    models.PositiveIntegerField(help_text="The highest in any version."),
                ),
                (
                    "places",
                    models.PositiveSmallIntegerField(
                        help_text="How many annotators it needs: its N."
                    ),
                ),
                ("taken", models.PositiveSmallIntegerField(default=0)),
                ("submitted", models.PositiveSmallIntegerField(default=0)),
                (
                    "has_room",
                    models.GeneratedField(
                        db_persist=True,
                        expression=models.ExpressionWrapper(
                            models.Q(
                                ("is_withdrawn", False),
                                ("purpose", "corpus"),
                                ("stage", "ready"),
                                ("taken__lt", models.F("places")),
                            ),
                            models.BooleanField(),
                        ),
                        output_field=models.BooleanField(),
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "changed_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now,
                        help_text="When its share of the corpus last changed.",
                    ),
                ),
                (
                    "published_at",
                    models.DateTimeField(
                        help_text="When a public release first held it. Later work is not blind.",
                        null=True,
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="documents",
                        to="annotation.batch",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("queue", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Merge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("annotator_count", models.PositiveSmallIntegerField()),
                ("settings_json", models.JSONField()),
                (
                    "weights",
                    models.JSONField(
                        help_text="Of a consensus merge, in submission order.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("links_by_votes", models.JSONField()),
                ("layer_json", models.JSONField()),
                ("grades_json", models.JSONField(help_text="Under each reading.")),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "grades_chains",
                    models.BooleanField(
                        default=False,
                        help_text="They never see the merge's degrees, so that the two can be compared.",
                        verbose_name="reviewers grade every link",
                    ),
                ),
                (
                    "graded_chains",
                    models.CharField(
                        choices=[
                            ("imported", "The imported chains"),
                            ("merged", "The merged chains"),
                        ],
                        default="merged",
                        max_length=20,
                        verbose_name="chains to grade",
                    ),
                ),
                (
                    "names_features",
                    models.BooleanField(
                        default=False,
                        help_text="They visit only the mentions that the merge gave degree 1 or 2.",
                        verbose_name="reviewers name the feature of the merge's near-identity",
                    ),
                ),
                (
                    "allow_ambiguous",
                    models.BooleanField(
                        default=False,
                        help_text="A third mark for a candidate, ?, which gives no vote.",
                        verbose_name="allow “ambiguous”",
                    ),
                ),
                (
                    "pronoun_words",
                    models.TextField(
                        blank=True,
                        help_text="Leave this empty for all the pronouns of English, Catalan, Spanish or French. For another language, or for fewer, list the words.",
                        validators=[django.core.validators.MaxLengthValidator(5000)],
                        verbose_name="pronouns to visit",
                    ),
                ),
                (
                    "uses_scheme",
                    models.BooleanField(
                        default=False, verbose_name="annotators add attributes and relations"
                    ),
                ),
                ("scheme_json", models.JSONField(blank=True, default=list, editable=False)),
                (
                    "uses_pairs",
                    models.BooleanField(
                        default=False, verbose_name="pair documents with their translations"
                    ),
                ),
                (
                    "shows_translation",
                    models.BooleanField(
                        default=True,
                        help_text="Its words only, with no markables and no annotation.",
                        verbose_name="annotators see the translation",
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "slug",
                    models.SlugField(
                        help_text="The project's name in addresses and the API.", unique=True
                    ),
                ),
                (
                    "language",
                    models.SlugField(
                        blank=True,
                        db_index=False,
                        help_text="A code such as en or ca, for documents that do not name their own language.",
                        max_length=35,
                    ),
                ),
                (
                    "task",
                    models.CharField(
                        choices=[
                            ("chains", "Chains: put each given markable in an entity"),
                            (
                                "free",
                                "Free marking: each annotator marks their own mentions, and chains them",
                            ),
                            (
                                "fast_track",
                                "Fast-track: mark each pronoun's antecedents (partial chains)",
                            ),
                        ],
                        default="chains",
                        max_length=20,
                    ),
                ),
                (
                    "annotators_per_document",
                    models.PositiveSmallIntegerField(
                        default=5,
                        help_text="A change applies to documents that are not merged yet. With two annotators, every single vote passes a link threshold of 2/5.",
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "allow_unsure",
                    models.BooleanField(
                        default=False,
                        help_text="The flag is recorded and reported. It changes no vote.",
                        verbose_name="allow the “unsure” flag",
                    ),
                ),
                (
                    "is_model_labelled",
                    models.BooleanField(
                        default=False,
                        help_text="Some or all of the annotators are programs. Data cards say so.",
                        verbose_name="annotated by models",
                    ),
                ),
                (
                    "idle_hours",
                    models.PositiveIntegerField(
                        default=168,
                        help_text="The draft is kept, and submitted work never expires. 0 means never.",
                        validators=[django.core.validators.MaxValueValidator(87600)],
                        verbose_name="release idle places after (hours)",
                    ),
                ),
                (
                    "pass_mark",
                    models.PositiveSmallIntegerField(
                        default=80,
                        help_text="The CoNLL F1, out of 100, that an annotator needs on each qualification test.",
                        validators=[django.core.validators.MaxValueValidator(100)],
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("paper", "paper: closure of the links that reach the threshold"),
                            ("consensus", "consensus: weighted average-link clustering"),
                        ],
                        default="paper",
                        max_length=20,
                    ),
                ),
                (
                    "reading",
                    models.CharField(
                        choices=[
                            ("previous", "previous: mean over the earlier mentions"),
                            ("others", "others: mean over all other mentions"),
                            ("printed", "printed: the paper's formula, for comparison only"),
                        ],
                        default="previous",
                        help_text="How a mention's score is read from its links. “printed” calls even unanimous links weak.",
                        max_length=20,
                    ),
                ),
                (
                    "link_threshold",
                    models.CharField(
                        default="2/5",
                        help_text="A link is kept when at least this share of annotators has it.",
                        max_length=12,
                    ),
                ),
                (
                    "weak_threshold",
                    models.CharField(
                        default="1/4",
                        help_text="A score up to this is degree 1, weak near-identity.",
                        max_length=12,
                    ),
                ),
                (
                    "strong_threshold",
                    models.CharField(
                        default="1/2",
                        help_text="A score up to this is degree 2, strong near-identity. Above it is identity.",
                        max_length=12,
                    ),
                ),
                ("spacy_model", models.CharField(blank=True, max_length=100)),
                ("mark_appositions", models.BooleanField(default=True)),
                ("mark_predicates", models.BooleanField(default=True)),
                ("mark_relative_pronouns", models.BooleanField(default=False)),
                ("mark_first_and_second_person", models.BooleanField(default=True)),
                ("review_imports", models.BooleanField(default=False)),
                (
                    "passes",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "One: link each mention as it is marked"),
                            (2, "Two: mark, then link"),
                        ],
                        default=1,
                    ),
                ),
                ("suggest_strings", models.BooleanField(default=False)),
                ("suggest_entities", models.BooleanField(default=False)),
                (
                    "assistant_mark",
                    models.PositiveSmallIntegerField(
                        default=70, validators=[django.core.validators.MaxValueValidator(100)]
                    ),
                ),
                ("had_suggestions", models.BooleanField(default=False, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["name", "slug"],
            },
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                (
                    "first_name",
                    models.CharField(blank=True, max_length=150, verbose_name="first name"),
                ),
                (
                    "last_name",
                    models.CharField(blank=True, max_length=150, verbose_name="last name"),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                (
                    "is_manager",
                    models.BooleanField(
                        default=False,
                        help_text="This gives no access to anybody else's project.",
                        verbose_name="may create projects",
                    ),
                ),
                (
                    "oidc_subject",
                    models.CharField(
                        editable=False,
                        help_text="The issuer and subject of the institution's sign-in that opens this account.",
                        max_length=600,
                        null=True,
                        unique=True,
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="MethodCounts",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="method_counts",
                        serialize=False,
                        to="annotation.document",
                    ),
                ),
                (
                    "changed_at",
                    models.DateTimeField(help_text="The document's, when it was counted."),
                ),
                ("counts", models.JSONField()),
            ],
            options={
                "verbose_name_plural": "method counts",
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=30)),
                ("is_vote", models.BooleanField(help_text="Takes one of the document's places.")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("in_progress", "In Progress"),
                            ("submitted", "Submitted"),
                            ("released", "Released"),
                        ],
                        default="open",
                        max_length=20,
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("active_seconds", models.FloatField(default=0)),
                (
                    "offers",
                    models.JSONField(
                        help_text="Suggestions in the submitted work, by fate.", null=True
                    ),
                ),
                (
                    "fallback_json",
                    models.JSONField(
                        help_text="While a correction has it reopened: the vote that stands otherwise.",
                        null=True,
                    ),
                ),
                (
                    "release_cause",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("skipped", "Skipped by the annotator"),
                            ("expired", "Idle for too long"),
                            ("manager", "Released by a manager"),
                            ("left_out", "Left out by a manager"),
                            ("not_needed", "No longer needed"),
                            ("outdated", "The markables have changed since"),
                        ],
                        max_length=20,
                    ),
                ),
                ("skip_reason", models.TextField(blank=True)),
                (
                    "reopen_reason",
                    models.TextField(blank=True, help_text="Set while a request is waiting."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("last_active_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("released_at", models.DateTimeField(null=True)),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to="annotation.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("move", "move"),
                            ("join", "join"),
                            ("split", "split"),
                            ("degree", "degree"),
                        ],
                        max_length=10,
                    ),
                ),
                ("mentions", models.JSONField()),
                (
                    "quotes",
                    models.JSONField(
                        help_text="The mentions' words, to notice that a text has changed."
                    ),
                ),
                ("degree", models.PositiveSmallIntegerField(null=True)),
                ("reason", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="annotation.document",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="DocumentVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(default=1)),
                ("text_json", models.JSONField()),
                ("markables_json", models.JSONField()),
                (
                    "reference_json",
                    models.JSONField(help_text="The imported layer. Managers only.", null=True),
                ),
                (
                    "segments",
                    models.JSONField(
                        default=list,
                        help_text="The first token of each topic segment after the first.",
                    ),
                ),
                (
                    "proposed_from",
                    models.CharField(
                        blank=True,
                        help_text="Empty where the markables were imported.",
                        max_length=100,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="annotation.document",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="version",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation.documentversion",
            ),
        ),
        migrations.CreateModel(
            name="EditBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField()),
                ("revision", models.PositiveIntegerField()),
                ("edits", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="edit_batches",
                        to="annotation.assignment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=30)),
                (
                    "key",
                    models.CharField(
                        blank=True,
                        help_text="Waiting jobs of one kind and key are one job.",
                        max_length=100,
                    ),
                ),
                ("queue", models.CharField(max_length=20)),
                ("params", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=20,
                    ),
                ),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(null=True)),
                ("message", models.CharField(blank=True, max_length=200)),
                ("result", models.JSONField(null=True)),
                ("error", models.JSONField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease_until", models.DateTimeField(null=True)),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="jobs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="import_job",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="documents",
                to="annotation.job",
            ),
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(editable=False)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("annotator", "Annotator"),
                            ("reviewer", "Reviewer"),
                            ("reader", "Reader"),
                            ("manager", "Manager"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "is_blind",
                    models.BooleanField(
                        editable=False,
                        help_text="Has never had a role that shows other people's links.",
                    ),
                ),
                ("is_active", models.BooleanField(default=True)),
                (
                    "is_outside",
                    models.BooleanField(
                        default=False,
                        editable=False,
                        help_text="Stands for somebody who worked in another tool.",
                    ),
                ),
                (
                    "is_left_out",
                    models.BooleanField(
                        default=False, help_text="Their submissions give no votes."
                    ),
                ),
                (
                    "skips_training",
                    models.BooleanField(
                        default=False,
                        help_text="May start without the practice and qualification documents.",
                    ),
                ),
                (
                    "quota",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The most documents that they may take. Empty: no limit.",
                        null=True,
                    ),
                ),
                (
                    "weight",
                    models.CharField(
                        default="1",
                        editable=False,
                        help_text="The fraction that their vote counts for in a consensus merge.",
                        max_length=40,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddField(
            model_name="batch",
            name="annotators",
            field=models.ManyToManyField(
                blank=True,
                help_text="With nobody chosen, the batch is open to all the project's annotators.",
                related_name="batches",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="assignments",
                to="annotation.member",
            ),
        ),
        migrations.CreateModel(
            name="MergeCounts",
            fields=[
                (
                    "merge",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="counts",
                        serialize=False,
                        to="annotation.merge",
                    ),
                ),
                (
                    "alpha",
                    models.FloatField(help_text="With MASI, for ranking documents.", null=True),
                ),
                (
                    "near_identity",
                    models.FloatField(help_text="Its share, for ranking documents.", null=True),
                ),
                ("figures", models.JSONField()),
                ("counts", models.JSONField()),
            ],
            options={
                "verbose_name_plural": "merge counts",
            },
        ),
        migrations.AddField(
            model_name="merge",
            name="document",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="merges",
                to="annotation.document",
            ),
        ),
        migrations.AddField(
            model_name="merge",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="merges",
                to="annotation.documentversion",
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="merge",
            field=models.OneToOneField(
                help_text="The current one.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.merge",
            ),
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "beads",
                    models.JSONField(
                        help_text="[[start, end], [start, end]] in each text's characters."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "first",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.document",
                    ),
                ),
                (
                    "second",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("annotator", "Annotator"),
                            ("reviewer", "Reviewer"),
                            ("reader", "Reader"),
                            ("manager", "Manager"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "label",
                    models.CharField(blank=True, help_text="Whom it is meant for.", max_length=100),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("expires_at", models.DateTimeField()),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "made_account",
                    models.BooleanField(
                        default=False,
                        help_text="The account began here, so the project's managers look after it.",
                    ),
                ),
                (
                    "accepted_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="invitations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Guidelines",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("markdown", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guidelines",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "guidelines",
                "get_latest_by": "number",
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        help_text="In the past tense: “released a place”.", max_length=100
                    ),
                ),
                ("details", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "actor",
                    models.ForeignKey(
                        help_text="Empty for the server itself.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="events",
                        to="annotation.document",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="document",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="documents",
                to="annotation.project",
            ),
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("near_identity", "near_identity"),
                            ("fusion", "fusion"),
                            ("near_miss", "near_miss"),
                            ("method", "method"),
                            ("unsteady", "unsteady"),
                        ],
                        max_length=20,
                    ),
                ),
                ("degree", models.PositiveSmallIntegerField(null=True)),
                ("score", models.FloatField(null=True)),
                ("votes", models.PositiveSmallIntegerField()),
                ("annotator_count", models.PositiveSmallIntegerField()),
                (
                    "words",
                    models.TextField(
                        help_text="Of both mentions, without case or accents, for searching."
                    ),
                ),
                ("mention", models.TextField(help_text="As the explorer's addresses name it.")),
                ("remark", models.TextField(blank=True)),
                ("excerpt", models.JSONField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cases",
                        to="annotation.document",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cases",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="batch",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="batches",
                to="annotation.project",
            ),
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("read_only", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("revoked_at", models.DateTimeField(editable=False, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="Such as 1.0. It becomes part of the address, and cannot be used again.",
                        max_length=50,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9][A-Za-z0-9._-]*\\Z",
                                "Use letters, digits, dots, hyphens and underscores, and begin with one of the first two.",
                            )
                        ],
                        verbose_name="version",
                    ),
                ),
                (
                    "authors",
                    models.CharField(
                        blank=True, help_text="As a citation should give them.", max_length=500
                    ),
                ),
                (
                    "licence",
                    models.CharField(
                        blank=True,
                        help_text="Such as CC BY 4.0. It must cover the texts as well as the annotation.",
                        max_length=500,
                    ),
                ),
                (
                    "description",
                    models.TextField(
                        blank=True,
                        help_text="Where the texts come from, and whom to credit. In Markdown.",
                        max_length=20000,
                    ),
                ),
                ("formats", models.JSONField(default=list)),
                (
                    "dev_percent",
                    models.PositiveSmallIntegerField(default=10, verbose_name="dev (%)"),
                ),
                (
                    "test_percent",
                    models.PositiveSmallIntegerField(default=10, verbose_name="test (%)"),
                ),
                (
                    "seed",
                    models.PositiveIntegerField(
                        default=1,
                        help_text="With the same seed and shares, documents keep their split in later releases.",
                    ),
                ),
                ("is_public", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "frozen_at",
                    models.DateTimeField(help_text="Empty while it is being built.", null=True),
                ),
                ("document_count", models.PositiveIntegerField(default=0)),
                ("token_count", models.PositiveBigIntegerField(default=0)),
                (
                    "split",
                    models.JSONField(
                        default=dict, help_text="The ids of the documents in each part."
                    ),
                ),
                (
                    "files",
                    models.JSONField(default=list, help_text="Name, size and SHA-256 of each."),
                ),
                (
                    "archive",
                    models.CharField(blank=True, help_text="Its path in storage.", max_length=200),
                ),
                ("archive_sha256", models.CharField(blank=True, max_length=64)),
                ("archive_size", models.PositiveBigIntegerField(default=0)),
                ("card", models.TextField(blank=True, help_text="The data card, in Markdown.")),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="releases",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Remark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mention", models.PositiveBigIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[("note", "Note"), ("wrong", "Wrong markable")], max_length=20
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("is_handled", models.BooleanField(default=False)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="remarks",
                        to="annotation.assignment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=30)),
                ("as_of", models.DateTimeField(help_text="When the job began to read the corpus.")),
                ("data", models.JSONField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                (
                    "asked",
                    models.JSONField(
                        default=list, help_text="The fields of the scheme that were offered."
                    ),
                ),
                ("is_blind", models.BooleanField(default=True)),
                (
                    "result",
                    models.JSONField(
                        help_text="What its author is told, such as a test mark.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("superseded_at", models.DateTimeField(null=True)),
                ("layer_json", models.JSONField()),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="annotation.assignment",
                    ),
                ),
                (
                    "guidelines",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="annotation.guidelines",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="annotation.documentversion",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="merge",
            name="submissions",
            field=models.ManyToManyField(related_name="merges", to="annotation.submission"),
        ),
        migrations.CreateModel(
            name="Tie",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first", models.JSONField(help_text="The mention's parts, in characters.")),
                ("second", models.JSONField()),
                (
                    "pair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ties",
                        to="annotation.pair",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("names", models.JSONField(help_text="Of the files, as their sender called them.")),
                (
                    "holds",
                    models.CharField(
                        choices=[
                            ("documents", "Documents to annotate here"),
                            ("annotations", "Annotations made elsewhere"),
                        ],
                        default="documents",
                        max_length=20,
                    ),
                ),
                (
                    "options",
                    models.JSONField(default=dict, help_text="By the names of `imports.OPTIONS`."),
                ),
                ("skip_bad", models.BooleanField(default=False)),
                (
                    "outcome",
                    models.JSONField(help_text="Committed together with the documents.", null=True),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.batch",
                    ),
                ),
                (
                    "import_job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.job",
                    ),
                ),
                (
                    "preview_job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AssistantWeights",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("genre", models.CharField(max_length=100)),
                ("values", models.JSONField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assistant_weights",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "assistant weights",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("user", "genre"), name="assistant_weights_unique"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="CaseIndex",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="case_index",
                        serialize=False,
                        to="annotation.document",
                    ),
                ),
                (
                    "weights",
                    models.CharField(help_text="A digest of the project's weights.", max_length=64),
                ),
                (
                    "merge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.merge",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("topic", models.CharField(max_length=80)),
                ("key", models.CharField(help_text="What the page filters by.", max_length=20)),
                ("data", models.JSONField()),
                (
                    "counts",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="annotation.methodcounts",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="documentversion",
            constraint=models.UniqueConstraint(
                fields=("document", "number"), name="version_number_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="editbatch",
            constraint=models.UniqueConstraint(
                fields=("assignment", "revision"), name="revision_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="editbatch",
            constraint=models.UniqueConstraint(
                fields=("assignment", "uuid"), name="edit_batch_saved_once"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["document", "member"], name="assignment_of_document"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["member", "state"], name="assignment_work_list"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["state"], name="assignment_state"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_vote", True)),
                fields=("document", "member"),
                name="one_vote_each",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("kind__in", ("grading", "features")),
                    models.Q(("state", "released"), _negated=True),
                ),
                fields=("document", "kind"),
                name="one_explicit_review",
            ),
        ),
        migrations.AddConstraint(
            model_name="pair",
            constraint=models.CheckConstraint(
                condition=models.Q(("first", models.F("second")), _negated=True),
                name="pair_of_two_documents",
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="member_unique"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                fields=("project", "number"), name="member_number_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("is_blind", True), ("role", "annotator")),
                    models.Q(models.Q(("role", "annotator"), _negated=True), ("is_blind", False)),
                    _connector="OR",
                ),
                name="annotator_is_blind",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["state", "queue", "id"], name="job_state"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "queued"), models.Q(("key", ""), _negated=True)),
                fields=("project", "kind", "key"),
                name="job_queued_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="guidelines",
            constraint=models.UniqueConstraint(
                fields=("project", "number"), name="guidelines_number_unique"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(("has_room", True)),
                fields=["project", "batch", "-taken", "id"],
                name="document_claim_order",
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["project", "purpose", "stage"], name="document_purpose"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                condition=models.Q(("stage", "importing"), _negated=True),
                fields=("project", "doc_key"),
                name="doc_key_unique",
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("submitted__lte", models.F("taken")), ("taken__lte", models.F("places"))
                ),
                name="places_not_exceeded",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(fields=["project", "kind", "document"], name="case_listing"),
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(
                fields=("project", "name"), name="batch_name_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(
                fields=("project", "name"), name="release_name_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("is_public", False), ("frozen_at__isnull", False), _connector="OR"
                ),
                name="public_release_is_frozen",
            ),
        ),
        migrations.AddConstraint(
            model_name="remark",
            constraint=models.UniqueConstraint(
                fields=("assignment", "mention", "kind"), name="remark_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="report_unique"),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                condition=models.Q(("superseded_at", None)),
                fields=("assignment",),
                name="one_current_submission",
            ),
        ),
    ]
