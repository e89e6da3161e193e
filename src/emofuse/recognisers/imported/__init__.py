"""Hypotheses that were made elsewhere."""
