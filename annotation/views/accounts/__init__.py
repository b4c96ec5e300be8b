"""Signing in, invitations, passwords, and a person's own account."""
