"""Kinds of thing that a study can name. Each is a dataclass, whose module loads only when it is named."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from importlib import import_module
from typing import Any, ClassVar, Self, TypeVar

from emofuse.runtime.errors import InputError

Value = TypeVar("Value")
Part = TypeVar("Part")


class Kind:
    """The base of a family, such as the classifiers, sets `registry` and `part`. Each of its members sets `kind`."""

    kind: ClassVar[str]
    registry: ClassVar[Mapping[str, str]]  # the module or package of each kind
    part: ClassVar[str]  # in a package, the module that holds this family's member

    @classmethod
    @cache
    def named(cls, kind: str) -> type[Self]:
        if kind not in cls.registry:
            raise InputError(f"This release of emofuse has no {cls.__name__.lower()} of the kind '{kind}'.")
        module = import_module(cls.registry[kind])
        if hasattr(module, "__path__"):
            module = import_module(f"{module.__name__}.{cls.part}")
        members = (each for each in vars(module).values() if isinstance(each, type) and issubclass(each, cls))
        return next(member for member in members if vars(member).get("kind") == kind)


def parts_of(value: object, wanted: type[Part]) -> Iterator[Part]:
    """Each instance of `wanted` in nested dataclasses, tuples and dictionaries."""
    if isinstance(value, wanted):
        yield value
    if is_dataclass(value):
        value = tuple(getattr(value, field.name) for field in fields(value))
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else ():
        yield from parts_of(inner, wanted)


def with_parts(value: Value, wanted: type[Part], change: Callable[[Part], Any]) -> Value:
    """A copy in which each instance of `wanted` is changed."""

    def changed(inner: Any) -> Any:
        if isinstance(inner, wanted):
            return change(inner)
        if is_dataclass(inner) and not isinstance(inner, type):
            return replace(inner, **{field.name: changed(getattr(inner, field.name)) for field in fields(inner)})
        if isinstance(inner, dict):
            return {key: changed(item) for key, item in inner.items()}
        return tuple(map(changed, inner)) if isinstance(inner, tuple) else inner

    return changed(value)
