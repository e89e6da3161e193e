"""Reading a study file, and what follows from it."""
