"""From a manifest or a corpus folder to typed tables, folds and shards."""
