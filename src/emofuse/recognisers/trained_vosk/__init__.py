"""A Vosk model that is trained on the corpus."""
