from django.db.models import QuerySet

from annotation.models import Document, Project


def open_documents(project: Project, documents: QuerySet[Document]) -> None:
    """A step for imports: it decides the stage at which new documents appear."""
    documents.update(stage=Document.Stage.READY)
