"""What tells the emotion: feature extractors, classifiers and their fusion, one module or folder a kind."""
