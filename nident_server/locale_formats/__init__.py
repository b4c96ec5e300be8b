"""Overrides of Django's date and number formats, by locale."""
