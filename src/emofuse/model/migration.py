"""Bringing a model of an earlier format up to the present one. Nothing else knows of earlier formats."""

from typing import Any


def migrated(stored: dict[str, Any]) -> dict[str, Any]:
    return _from_format_1(stored) if stored["format"] == 1 else stored


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had one way to prepare audio and text, which these settings spell out."""
    stored["passband"] = {"low": None, "high": None}
    stored["text"] = {"language": None} | dict.fromkeys(
        ("numbers", "abbreviations", "letter_forms", "split_unspaced"), False
    )
    for part in stored["parts"]:
        if part.get("classifier") == "encoder":
            part["encoding"] = {"pooling": "mean", "prefix": ""}
    return stored
