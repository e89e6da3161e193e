"""Names that mean the same in every study."""

import math

REFERENCE, SIMULATED = "reference", "simulated"  # sources of words beside the recognisers
NO_BEAM = math.inf  # the references, and any recogniser that has no beam
CHOSEN = "chosen"  # the word classifier that each fold chose on its inner folds
ACOUSTIC, WORDS, FINAL = "acoustic", "words", "final"  # systems


def beam_name(beam: float) -> str:
    """As in a file's name: 8, 1.5 or inf."""
    return repr(float(beam)).removesuffix(".0")


def variant_id(utterance: str, variant: int | str) -> str:
    """Of an utterance's degraded copy, by its number, or of the utterance under a condition."""
    return f"{utterance}\t{variant}"


def of_recogniser(system: str, recogniser: str) -> str:
    """A system's form with another recogniser's words than the first's. No user's name has a colon."""
    return f"{system}:{recogniser}"
