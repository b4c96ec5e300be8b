"""The real settings, with one more route: the bare write that saves are compared with."""

from nident_server.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.traffic.urls"
NIDENT_API_RATE = 10**6  # Every request is still counted, but the peak is not cut off.
