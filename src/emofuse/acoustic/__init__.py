"""Emotion from the voice: features, their ranking and the SVM."""
