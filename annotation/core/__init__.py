"""Texts, mentions, layers and edits as plain frozen values. Nothing here imports Django."""
