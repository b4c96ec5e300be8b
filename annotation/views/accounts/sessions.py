"""Django's own sessions and sign-in, with the two reads of every request made cheaper."""

from typing import Any

from django.contrib.auth import backends
from django.contrib.sessions.backends import db

from annotation.models import User
from annotation.selectors.saving import active_user, live_session

BACKEND = f"{__name__}.ModelBackend"


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        session = live_session(self.session_key) if self.session_key else None
        return self.decode(session.session_data) if session else super().load()


class ModelBackend(backends.ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return active_user(user_id)
