"""Everything goes to standard error, for the terminal, systemd or Docker to keep."""

from .environment import env

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": env.str("NIDENT_LOG_LEVEL", "WARNING").upper()},
    "loggers": {
        "django": {"level": "NOTSET"},
        # A 4xx is an answer, not a fault of the server.
        "django.request": {"level": "ERROR"},
    },
}
