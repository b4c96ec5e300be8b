"""Django's SQLite backend, for many writers."""
