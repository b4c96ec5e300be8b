"""Rate limits, counted in each web process's memory.

A shared counter would be exact, but every save would then depend on Redis or wait for one more
write to the database. With several processes, the true limit is that many times higher.
"""

import time
from dataclasses import dataclass
from hashlib import sha256
from ipaddress import ip_address

from django.conf import settings
from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


@dataclass(frozen=True)
class Limit:
    """At most `count` hits for each key in a fixed window of `seconds`."""

    name: str
    count: int
    seconds: int

    def hit(self, key: object) -> bool:
        """Counts one, and says whether it was within the limit."""
        counters, slot = caches["limits"], self._slot(key)
        counters.add(slot, 0, timeout=2 * self.seconds)
        return counters.incr(slot) <= self.count

    def is_reached(self, key: object) -> bool:
        return bool(caches["limits"].get(self._slot(key), 0) >= self.count)

    @property
    def seconds_left(self) -> int:
        return self.seconds - int(time.time()) % self.seconds

    def _slot(self, key: object) -> str:
        window = int(time.time()) // self.seconds
        return f"{self.name}:{window}:{sha256(str(key).encode()).hexdigest()}"


def client_address(request: HttpRequest) -> str | None:
    """Only what our own proxies appended to X-Forwarded-For is believed."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [*filter(None, map(str.strip, forwarded)), request.META.get("REMOTE_ADDR", "")]
    try:
        return str(ip_address(hops[max(-len(hops), -1 - settings.NIDENT_PROXIES)].split("%")[0]))
    except ValueError:
        return None


def too_many_attempts(request: HttpRequest, *details: object) -> HttpResponse:
    response = render(request, "429.html", status=429)
    response["Retry-After"] = int(settings.AXES_COOLOFF_TIME.total_seconds())
    return response
