"""A study file as nested text, with the line of each key.

Every value is read as text and takes its type from the schema. YAML's own guesses would turn the
speaker `03` into 3 and the language `no` into false.
"""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from emofuse.runtime.errors import InputError

Key = tuple[str | int, ...]
LARGEST_BYTES = 1_000_000
DEEPEST = 8


@dataclass(frozen=True)
class Document:
    values: dict[str, Any]
    places: dict[Key, str]  # "file, line N" for each key


def read_document(path: Path) -> Document:
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise InputError(f"{path}: a study file may hold {LARGEST_BYTES:,} bytes at most.")
        root = yaml.compose(path.read_bytes(), Loader=yaml.BaseLoader)
    except OSError as error:
        raise InputError(f"{path}: cannot read the study: {error.strerror}.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not YAML text. Save the study as UTF-8.") from error
    if not isinstance(root, yaml.MappingNode):
        raise InputError(f"{path}: a study is a YAML mapping with at least `name` and `corpus`.")
    places: dict[Key, str] = {(): str(path)}
    return Document(_plain(root, (), path, places), places)


def _plain(node: yaml.Node, key: Key, path: Path, places: dict[Key, str]) -> Any:
    if len(key) > DEEPEST:
        raise InputError(f"{path}, line {node.start_mark.line + 1}: nested too deeply for a study.")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, (*key, index), path, places) for index, item in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return None if not node.style and node.value in ("", "~", "null") else node.value  # type: ignore[attr-defined]
    mapping = {}
    for name_node, value in node.value:
        name = unicodedata.normalize("NFC", str(name_node.value))
        place = f"{path}, line {name_node.start_mark.line + 1}"
        if name in mapping:
            raise InputError(f"{place}: `{name}` is given twice.")
        places[(*key, name)] = place
        mapping[name] = _plain(value, (*key, name), path, places)
    return mapping
