"""Follows every link that a person is shown, so that a new page is checked without being listed."""

from collections import Counter, deque
from typing import NamedTuple
from urllib.parse import parse_qsl, urljoin, urlsplit

import lxml.html
from django.urls import resolve

_LINKS = "//a/@href | //form[not(@method)]/@action | //@data-job"


class Visit(NamedTuple):
    url: str
    response: object
    body: bytes
    html: object  # None unless it is a page.


def crawl(client, *urls, per_kind=2):
    queue, seen, kinds = deque(urls), set(urls), Counter()
    while queue:
        url = queue.popleft()
        response = client.get(url)
        body = response.getvalue()
        is_page = body and response.get("Content-Type", "").startswith("text/html")
        html = lxml.html.fromstring(body.decode()) if is_page else None
        yield Visit(url, response, body, html)
        links = html.xpath(_LINKS) if is_page else [response.get("Location", url)]
        for link in links:
            link = urljoin(url, link).partition("#")[0]
            if link.startswith("/") and not link.startswith("/static/") and link not in seen:
                seen.add(link)
                kinds[kind := _kind(link)] += 1
                if kinds[kind] <= per_kind:
                    queue.append(link)


def _kind(url):
    """Addresses that differ only in project, ids or filters' values are one kind of page."""
    parts = urlsplit(url)
    match = resolve(parts.path)
    words = tuple(
        value
        for name, value in match.kwargs.items()
        if name != "slug" and not str(value).isdecimal()
    )
    query = frozenset(
        (name, value if name == "format" else "") for name, value in parse_qsl(parts.query)
    )
    return match.view_name, words, query


def policy_breaches(visit):
    """Whatever on a page needs inline script, or would be fetched from another host."""
    found = visit.html.xpath(
        "//script[not(@src) and not(@type='application/json')]/text()"
        " | //@*[starts-with(name(), 'on')]"
        " | //a/@href[starts-with(normalize-space(), 'javascript:')]"
    )
    fetched = visit.html.xpath("//@src | //link/@href | //form/@action")
    found += [url for url in fetched if urlsplit(url).netloc]
    if "script-src 'self';" not in visit.response.get("Content-Security-Policy", "") + ";":
        found.append("no enforced policy")
    return found
