"""What the recognisers that are trained on the corpus share."""
