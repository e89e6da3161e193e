"""What each subcommand of `emofuse` does."""
