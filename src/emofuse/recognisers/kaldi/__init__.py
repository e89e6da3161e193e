"""Training with Kaldi's programs."""
