"""Training recognisers, decoding at each beam and counting word errors."""
