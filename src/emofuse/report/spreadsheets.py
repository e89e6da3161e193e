"""Keeping users' text from being run as a formula when a CSV file is opened."""

import re

# A plain number such as -1 is harmless. Text that starts with the guard gets another, so that it can be undone.
FORMULA = re.compile(r"^(?=['=+\-@\t\r])(?![-+]?\d+(?:\.\d+)?$)")
GUARD = "'"


def as_spreadsheet_text(text: str) -> str:
    return FORMULA.sub(GUARD, text)
