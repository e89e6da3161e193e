"""One small reader for each corpus layout."""
