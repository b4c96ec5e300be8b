"""The managers' pages, in the Django admin. Every module here is imported at start-up."""
