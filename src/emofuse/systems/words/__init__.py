"""Emotion from the words."""
