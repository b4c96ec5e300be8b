"""What runs the `annotation` app: settings, entry points and process supervision."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nident_server.settings")
