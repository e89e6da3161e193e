"""Ready Vosk models."""
