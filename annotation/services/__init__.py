"""Writes. Each checks the actor's permission, changes rows in one transaction, and logs the act.

Rows are locked in one order (member, document, assignment, job), so writers cannot deadlock.
"""
