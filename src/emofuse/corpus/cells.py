"""Times, channels and splits, as people write them in a cell."""

import re

from emofuse.corpus.names import spelling_key

SECONDS = re.compile(r"((?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,2})?) ?s?")
CLOCK = re.compile(r"(?:(\d+) days?,? )?(?:(\d+):(?=[0-5]\d:))?(\d+):([0-5]\d(?:[.,]\d+)?)")
SIDES = {"left": 1, "right": 2, "l": 1, "r": 2, "a": 1, "b": 2}
SPLIT_ROLES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "devel", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing", "eval", "evaluation"], "test"),
}


def seconds_in(cell: str, name: str = "time", separator: str = "") -> float | None:
    """From seconds, or a clock time such as 1:02.5 or 00:01:02,500. pandas writes 0 as `0 days`, and no end as NaT."""
    if cell in ("", "NaT"):
        return None
    if clock := CLOCK.fullmatch("0:00" if cell == "0 days" else cell):
        days, hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in clock.groups())
        return round(((days * 24 + hours) * 60 + minutes) * 60 + seconds, 9)
    if not (number := SECONDS.fullmatch(cell)):
        raise ValueError(
            f"the {name} '{cell}' is neither a number of seconds, such as 62.5, nor a time such as 1:02.5."
        )
    if separator == "," and re.fullmatch(r"[1-9]\d{0,2},\d{3}", number[1]):
        raise ValueError(f"the comma in the {name} '{cell}' could mark decimals or thousands. Use a decimal point.")
    return float(number[1].replace(",", "."))


def channel_in(cell: str) -> int | None:
    key = spelling_key(cell)
    if re.fullmatch(r"[1-9]\d?", key):
        return int(key)
    if key and key not in SIDES:
        raise ValueError(f"the channel '{cell}' is not left, right or a number from 1 up.")
    return SIDES.get(key)
