"""Reads. Every way in starts from one that is already scoped to the user."""
