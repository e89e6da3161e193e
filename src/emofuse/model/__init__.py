"""The saved final system, and applying it to new recordings."""
