"""A digest of the code that a job runs, which changes when its results might.

Snakemake goes by a script's date, and knows nothing of the modules that it imports.
"""

import ast
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from emofuse.runtime.digests import digest, file_digest
from emofuse.runtime.locations import PACKAGE, cache_folder

# The libraries whose version can change a number, by the name they are imported under.
_UNDER_OWN_NAME = "av ctranslate2 librosa numba numpy onnxruntime regex scipy soundfile soxr torch transformers vosk"
NUMERIC_LIBRARIES = {name: name for name in _UNDER_OWN_NAME.split()}
NUMERIC_LIBRARIES |= {
    "parselmouth": "praat-parselmouth",
    "sentence_transformers": "sentence-transformers",
    "sklearn": "scikit-learn",
    "unicode_rbnf": "unicode-rbnf",
}
# Starting jobs and storing files change no result, nor does another kind in a registry. Settings count by their values.
WITHOUT_EFFECT = ("emofuse.runtime", "emofuse.study", "emofuse.recognisers.registry", "emofuse.systems.registry")
MESSAGE_CALLS = ("report", "log_line", "problems.append", "raise_problems")


def code_digest(script: Path, modules: Iterable[str] = ()) -> str:
    """Of the script and the `modules`, each emofuse module that they can reach, and the libraries that those use."""
    return _code_digest(script, frozenset(modules))


@cache
def installed_version(library: str) -> str | None:
    try:
        return version(library)
    except PackageNotFoundError:  # one that only an extra brings
        return None


@cache
def _code_digest(script: Path, modules: frozenset[str]) -> str:
    logic, imported = _read(script)
    reached, seen, waiting = [logic], set(), {*imported, *modules}
    while waiting:
        seen.add(module := waiting.pop())
        if found := _read_module(module):
            reached.append(found[0])
            waiting |= found[1] - seen
    libraries = {NUMERIC_LIBRARIES[name] for name in seen & NUMERIC_LIBRARIES.keys()}
    return digest([sorted(reached), {name: installed_version(name) for name in libraries}])


@cache
def _read_module(module: str) -> tuple[str, set[str]] | None:
    """A library's module leads only to its library. None for a name that is no module, or is without effect."""
    top, _, inner = module.partition(".")
    if top != "emofuse":
        return ("", {top}) if inner and top in NUMERIC_LIBRARIES else None
    source = f"{PACKAGE}/{inner.replace('.', '/')}.py"
    if module.startswith(WITHOUT_EFFECT) or not os.path.isfile(source):  # noqa: PTH113
        return None
    logic, imported = _read(Path(source))
    return logic, set(imported)


@cache
def _read(source: Path) -> tuple[str, list[str]]:
    """A digest of its logic, and every name that it might import as a module. Parsing is slow, so both are kept."""
    kept = cache_folder() / "code" / f"{digest([file_digest(source), _own_digest()])}.json"
    with suppress(OSError, ValueError):
        logic, imported = json.loads(kept.read_bytes())
        return logic, imported
    reader = _LogicReader()
    found = digest(ast.dump(reader.visit(ast.parse(source.read_bytes())))), reader.imported
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        (draft := kept.with_suffix(f".{os.getpid()}")).write_text(json.dumps(found))
        draft.replace(kept)
    return found


@cache
def _own_digest() -> str:
    return file_digest(Path(__file__))


class _LogicReader(ast.NodeTransformer):
    """Leaves out docstrings, the wording of errors and of progress, and imports that only annotations use."""

    def __init__(self) -> None:
        self.imported: list[str] = []

    def visit_Import(self, node: ast.Import) -> ast.AST:
        self.imported += [alias.name for alias in node.names]
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        self.imported += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
        return node

    def visit_If(self, node: ast.If) -> ast.AST | None:
        return None if ast.unparse(node.test) == "TYPE_CHECKING" else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.Raise(node.exc.func if isinstance(node.exc, ast.Call) else node.exc)

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        if isinstance(node.value, ast.Call) and ast.unparse(node.value.func).endswith(MESSAGE_CALLS):
            return ast.Expr(node.value.func)
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)
