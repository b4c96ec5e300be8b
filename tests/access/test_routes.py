"""Every route, by every method, as each member of a fixed cast: nobody gets what is not theirs."""

import re
from fnmatch import fnmatchcase

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver

from tests.access.routes import EVERYBODY, ROUTES
from tests.access.world import SECRETS, World

REFUSALS = {401, 403, 404, 405}
PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")
WRITE = re.compile(r'(?:INSERT INTO|UPDATE|DELETE FROM) "annotation_')


def walk(resolver=None, prefix="", namespace=""):
    """Each route's name, address pattern and view."""
    for entry in (resolver or get_resolver()).url_patterns:
        address = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from walk(entry, address, inner)
        else:
            yield f"{namespace}{entry.name}" if entry.name else address, address, entry.callback


def rule_for(name):
    return name if name in ROUTES else next((r for r in ROUTES if fnmatchcase(name, r)), None)


def fill(address, arguments):
    filled = PARAMETER.sub(lambda match: str(arguments[match[1] or match[2]]), address)
    return "/" + filled.replace("^", "").replace("$", "")


def requests_for(view):
    """Each method that a view takes, and each button of an admin page."""
    view_class = getattr(view, "view_class", None)
    actions = [name[3:] for name in dir(view_class) if name.startswith("do_")]
    yield "get", {}
    yield from (("post", {"action": action}) for action in actions or [""])
    yield from (
        (method, "") for method in ("put", "patch", "delete") if hasattr(view_class, method)
    )


def attempt(client, method, url, data):
    """The last response and its text, and what was written. Nothing of it is kept."""
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = getattr(client, method)(url, data, follow=True)
        text = response.getvalue().decode(errors="replace")
        writes = [query["sql"] for query in queries if WRITE.match(query["sql"])]
        transaction.set_rollback(True)
    return response, text, writes


def was_turned_away(response):
    # Django's admin sends one to its index for a row that one may not see.
    landed = response.redirect_chain and response.request["PATH_INFO"]
    return response.status_code in REFUSALS or landed in ("/accounts/login/", "/admin/")


def test_every_route_has_a_rule_and_every_rule_a_route():
    rules = {name: rule_for(name) for name, _, _ in walk()}
    assert [name for name, rule in rules.items() if rule is None] == [], "Add them to routes.py."
    assert set(rules.values()) == set(ROUTES)


@pytest.mark.django_db
@pytest.mark.parametrize("person", sorted(EVERYBODY))
def test_nobody_gets_what_is_not_theirs(person):
    world, client = World(), Client()
    if person in world.people:
        client.force_login(world.people[person])
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    faults, seen = [], set()
    for name, address, view in walk():
        url, is_allowed = fill(address, world.arguments_of(name)), person in ROUTES[rule_for(name)]
        for method, data in requests_for(view):
            client.cookies.clear()  # Signing out and messages must not reach the next request.
            client.cookies.load(cookies)
            response, text, writes = attempt(client, method, url, data)
            found = {secret for secret in SECRETS if secret in text}
            seen |= found
            request = f"{method.upper()} {url} {data or ''} ({response.status_code})"
            faults += [f"{request} shows {each}" for each in found if person not in SECRETS[each]]
            if not is_allowed and (writes or not was_turned_away(response)):
                faults.append(f"{request} is not refused")
            if is_allowed and method == "get" and response.status_code in (401, 403):
                faults.append(f"{request} is refused")
    assert faults == []
    # The walk is only worth something if it does come across what each may see.
    assert seen == {secret for secret, allowed in SECRETS.items() if person in allowed}
