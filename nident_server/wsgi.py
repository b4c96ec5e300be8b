import os

from django.core.wsgi import get_wsgi_application

# Only web processes pool their database connections: see settings/database.py.
os.environ["NIDENT_PROCESS"] = "web"

application = get_wsgi_application()
