"""From a study to a typed plan: shards, folds, recognisers, systems, and what each job asks for."""
