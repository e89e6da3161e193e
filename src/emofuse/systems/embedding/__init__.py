"""Embeddings from the hidden layers of pretrained speech models."""
