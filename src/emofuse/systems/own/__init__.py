"""The user's own features, classifiers and scores."""
