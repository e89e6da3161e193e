"""One decision from several subsystems."""
