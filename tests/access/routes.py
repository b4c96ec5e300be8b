"""Who may use each route. A route that is not here fails the test of access."""

EVERYBODY = {
    "anonymous",
    "outsider",
    "rival",
    "annotator",
    "colleague",
    "reviewer",
    "reader",
    "manager",
}
SIGNED_IN = EVERYBODY - {"anonymous"}
MEMBERS = SIGNED_IN - {"outsider", "rival"}
READERS = {"reader", "manager"}
MANAGER = {"manager"}
ANY_MANAGER = {"manager", "rival"}
OWNER = {"annotator"}
SUPERUSERS = set()

# By route name, or by address for a route that has none. The first pattern that fits decides.
ROUTES = {
    "healthz": EVERYBODY,
    "login": EVERYBODY,
    "logout": EVERYBODY,
    "invitation": EVERYBODY,
    "password_forgotten": EVERYBODY,
    "password_reset": EVERYBODY,
    "home": SIGNED_IN,
    "account": SIGNED_IN,
    "tutorial": SIGNED_IN,
    "work": MEMBERS,
    "editor": OWNER,
    "api:assignment": OWNER,
    "api:edits": OWNER,
    "api:submit": OWNER,
    "api:skip": OWNER,
    "api:reopen_request": OWNER,
    "api:claim": MEMBERS - {"reader"},
    "api:projects": SIGNED_IN,
    "api:project": MANAGER,
    "api:members": MANAGER,
    "api:imports": MANAGER,
    "api:job": MANAGER,
    "api:corpus": READERS,
    "api:losses": READERS,
    "api:links": READERS,
    "api:documents": READERS,
    "api:document": READERS,
    "api:annotators": READERS,
    "api:annotator": READERS,
    "api:evaluations": READERS,
    "api:no_such_route": SUPERUSERS,
    "admin:project_*": MANAGER,
    "admin:index": ANY_MANAGER,
    "admin:app_list": ANY_MANAGER,
    "admin:status": ANY_MANAGER,
    "admin:login": ANY_MANAGER,
    "admin:logout": EVERYBODY,
    "admin:jsi18n": ANY_MANAGER,
    "admin:password_change": ANY_MANAGER,
    "admin:password_change_done": ANY_MANAGER,
    "admin:autocomplete": SUPERUSERS,
    "admin:view_on_site": SUPERUSERS,
    "admin:annotation_project_changelist": ANY_MANAGER,
    "admin:annotation_project_add": ANY_MANAGER,
    "admin:annotation_project_history": MANAGER,
    "admin:annotation_project_change": MANAGER,
    "admin:annotation_project_delete": SUPERUSERS,
    "admin/annotation/project/<path:object_id>/": MANAGER,
    "admin:annotation_user_*": SUPERUSERS,
    "admin/annotation/user/<path:object_id>/": SUPERUSERS,
    "admin:annotation_event_*": SUPERUSERS,
    "admin/annotation/event/<path:object_id>/": SUPERUSERS,
    "admin/(?P<url>.*)$": SUPERUSERS,
}
