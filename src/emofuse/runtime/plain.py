"""Typed settings, plans and fitted models as plain values, and back. Nothing is ever pickled."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

from emofuse.runtime.digests import digest
from emofuse.runtime.kinds import Kind, with_parts
from emofuse.runtime.located import Located

Value = TypeVar("Value")

_converter = Converter(detailed_validation=False)


@cache
def _writer(member: type) -> Callable[[Any], dict[str, Any]]:
    return make_dict_unstructure_fn(member, _converter)


@cache
def _reader(member: type) -> Callable[[Any, Any], Any]:
    return make_dict_structure_fn(member, _converter)


_converter.register_structure_hook(np.ndarray, lambda array, _: array)
for _number in (int, float, bool):  # NumPy's own are not JSON
    _converter.register_unstructure_hook(_number, _number)
_converter.register_unstructure_hook(Kind, lambda member: {"kind": member.kind} | _writer(member.__class__)(member))
_converter.register_structure_hook(Kind, lambda plain, family: _reader(family.named(plain["kind"]))(plain, family))


def to_plain(value: object) -> Any:
    """Dictionaries, lists, numbers, text and arrays."""
    return _converter.unstructure(value)


def from_plain(plain: Any, wanted: type[Value]) -> Value:
    return _converter.structure(plain, wanted)


def identity(value: object) -> str:
    """A name for settings that is the same wherever their files lie."""
    return digest(to_plain(with_parts(value, Located, lambda located: type(located)(located.digest, None))))


def split_arrays(plain: Any, arrays: dict[str, np.ndarray]) -> Any:
    """What JSON can hold. Each array moves to `arrays`, and leaves its name."""
    if isinstance(plain, np.ndarray):
        arrays[name := f"array{len(arrays)}"] = plain
        return {"array": name}
    if isinstance(plain, dict):
        return {key: split_arrays(item, arrays) for key, item in plain.items()}
    return [split_arrays(item, arrays) for item in plain] if isinstance(plain, list | tuple) else plain


def join_arrays(described: Any, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(described, dict):
        if described.keys() == {"array"}:
            return arrays[described["array"]]
        return {key: join_arrays(item, arrays) for key, item in described.items()}
    return [join_arrays(item, arrays) for item in described] if isinstance(described, list) else described


def write_state(path: str | Path, value: object) -> None:
    """One file that holds what a job has fitted."""
    arrays: dict[str, np.ndarray] = {}
    described = json.dumps(split_arrays(to_plain(value), arrays)).encode()
    np.savez(path, allow_pickle=False, described=np.frombuffer(described, np.uint8), **arrays)


def read_state(path: str | Path, wanted: type[Value]) -> Value:
    with np.load(path) as arrays:
        return from_plain(join_arrays(json.loads(arrays["described"].tobytes()), dict(arrays)), wanted)
