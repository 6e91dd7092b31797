"""Namespace trees that carry objects and metadata to each team, in Accurate's wire format."""
