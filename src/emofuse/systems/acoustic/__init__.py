"""The acoustic features of Metze et al. (2009), section 4.2."""
