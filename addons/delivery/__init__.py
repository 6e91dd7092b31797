"""Revisions and their Secrets: how they are gated, written and verified."""
