"""What the study's schema does to values: types them, checks them and fills in defaults."""

import copy
import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator

from emofuse.runtime.errors import suggestion
from emofuse.runtime.locations import PROJECT
from emofuse.study.document import Key

Schema = dict[str, Any]
NAME_FORMS = {
    "path": "(?!)",
    "path-or-vosk-name": r"vosk-model[\w.-]+",
    "path-or-hub-name": r"\w[\w.-]*/\w[\w.-]*(@[\w./-]+)?",
    "path-or-system-name": r"[\w-]+|\w[\w.-]*/\w[\w.-]*(@[\w./-]+)?(?<!\.[ct]sv)(?<!\.xlsx)",
}
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@cache
def study_schema() -> Schema:
    return yaml.safe_load((PROJECT / "workflow/schemas/study.schema.yaml").read_bytes())


def recogniser_kinds() -> dict[str, Schema]:
    return study_schema()["properties"]["recognisers"]["kinds"]


def typed(value: Any, schema: Schema, folder: Path) -> Any:
    """Give text the type that the schema asks for, and make paths absolute from `folder`.

    What does not fit is left as it is, for `problems` to name.
    """
    if "oneOf" in schema:  # a word, or else a value of some type
        word, other = schema["oneOf"]
        return word["const"] if str(value).strip().lower() == word["const"] else typed(value, other, folder)
    kind = schema.get("type")
    if schema.get("format") == "python-value":
        return _python_value(value)
    if isinstance(value, dict):
        return {
            name: typed(item, _child(schema, name), folder)
            for name, item in value.items()
            if item is not None or name not in schema.get("properties", {})
        }
    if kind == "array":
        items = value if isinstance(value, list) else [value]
        return [typed(item, schema["items"], folder) for item in items]
    if isinstance(value, list) or value is None:
        return value
    text = str(value).strip()
    if kind in ("number", "integer"):
        return _number(text)
    if kind == "boolean":
        return BOOLEANS.get(text.lower(), text)
    if "format" in schema:
        path = folder / Path(text).expanduser()
        # A model is given by its folder or by its name, and a folder that exists comes first.
        is_system = schema["format"] == "path-or-system-name" and re.fullmatch(r"[\w-]+", text)
        if (path.exists() and not is_system) or not re.fullmatch(NAME_FORMS[schema["format"]], text):
            return str(path.resolve())
    return text.lower() if "enum" in schema else unicodedata.normalize("NFC", text)


def problems(values: dict[str, Any], root: Schema) -> Iterator[tuple[Key, str]]:
    """Each key that breaks the schema, with a sentence on how."""
    for error in Draft202012Validator(root).iter_errors(values):
        key, schema = tuple(error.absolute_path), dict(error.schema)
        name = ".".join(part for part in key if isinstance(part, str))
        if error.validator == "additionalProperties":
            for unknown in sorted(set(error.instance) - set(schema["properties"])):
                full_name = f"{name}.{unknown}" if name else unknown
                yield (
                    (*key, unknown),
                    f"unknown key `{full_name}`. {suggestion(unknown, schema['properties'])}",
                )
        elif error.validator == "enum":
            yield (
                key,
                f"`{name}` cannot be '{error.instance}'. {suggestion(str(error.instance), schema['enum'])}",
            )
        elif "hint" in schema and error.validator != "type":
            yield key, f"`{name}`: {schema['hint']}"
        else:
            yield key, f"`{name}`: {error.message}." if name else f"{error.message}."


def with_defaults(value: Any, schema: Schema) -> Any:
    if not isinstance(value, dict):
        return value
    defaults = {
        name: copy.deepcopy(child["default"])
        for name, child in schema.get("properties", {}).items()
        if "default" in child and name not in value
    }
    return {name: with_defaults(item, _child(schema, name)) for name, item in (value | defaults).items()}


def _child(schema: Schema, name: str) -> Schema:
    return schema.get("properties", {}).get(name) or schema.get("additionalProperties") or {}


def _number(text: str) -> float | str:
    try:
        number = float(text)
    except ValueError:
        return text
    if not math.isfinite(number):
        return text
    return int(number) if number.is_integer() else number


def _python_value(value: Any) -> Any:
    """An estimator's option, whose type only its spelling tells: 1.0 is a share where 1 is a count."""
    if isinstance(value, dict):
        return {name: _python_value(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_python_value(item) for item in value]
    if not isinstance(value, str):
        return value
    if isinstance(_number(value), str):
        return {"true": True, "false": False, "none": None}.get(value.lower(), value)
    return int(value) if re.fullmatch(r"[-+]?\d+", value) else float(value)


def checked_section(key: tuple[str, ...], values: dict[str, Any]) -> dict[str, Any]:
    """Settings passed from Python, checked and completed as that section of a study would be."""
    schema = study_schema()
    for name in key:
        schema = schema["properties"][name]
    if values:
        values = typed(values, schema, Path.cwd())
        if found := [problem for _, problem in problems(values, schema)]:
            raise ValueError(" ".join(found))
    return with_defaults(values, schema)
