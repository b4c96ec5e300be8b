from annotation.services.claims import expire_idle_places
from annotation.services.imports import remove_old_uploads
from annotation.services.jobs import resend_due_jobs


def sweep() -> None:
    """The server's housekeeping, at start-up and every few seconds."""
    resend_due_jobs()
    expire_idle_places()
    remove_old_uploads()
