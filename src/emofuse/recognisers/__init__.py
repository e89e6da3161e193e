"""Speech recognisers (ASR), one module or folder a kind, and their word errors."""
