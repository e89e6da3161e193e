"""From written text to words, in the same way for references and hypotheses."""
