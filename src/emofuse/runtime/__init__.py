"""Launching, locks, logs, digests and downloads."""
