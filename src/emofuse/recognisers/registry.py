"""Every kind of recogniser, with its module or package. `recogniser_kinds` in the schema says which keys pick it."""

RECOGNISERS = {
    "vosk": "emofuse.recognisers.vosk",
    "trained-vosk": "emofuse.recognisers.trained_vosk",
    "gmm": "emofuse.recognisers.gmm",
    "ctc": "emofuse.recognisers.ctc",
    "whisper": "emofuse.recognisers.whisper",
    "imported": "emofuse.recognisers.imported",
    "simulated": "emofuse.recognisers.simulated",
}
