"""Folds, metrics and intervals. Every stage uses these, and they use no stage."""
