"""The one way from a file to the samples that every system hears."""
