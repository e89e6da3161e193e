"""Hypotheses that were made elsewhere: CTM, a table, or Kaldi's text form."""

from collections.abc import Collection
from pathlib import Path

from emofuse.corpus.keyed_lines import read_keyed_lines
from emofuse.corpus.table import Table, read_lines
from emofuse.errors import InputError, listing, raise_problems
from emofuse.recognition.hypotheses import Hypothesis

TEXT_HEADINGS = ("text", "hypothesis", "transcript")


def read_imported(
    path: Path, ids: Collection[str], skipped: Collection[str], missing_as_empty: bool
) -> list[Hypothesis]:
    """A hypothesis for each of `ids`. Those of `skipped` utterances may be in the file or not."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file of hypotheses.")
    problems: list[str] = []
    reader = {".ctm": _read_ctm, ".csv": _read_table, ".tsv": _read_table, ".xlsx": _read_table}.get(
        path.suffix.lower(), _read_text
    )
    found = reader(path, problems)
    if unknown := sorted(set(found) - set(ids) - set(skipped)):
        problems.append(f"{path}: {len(unknown)} ids are not in the corpus: {listing(unknown)}.")
    if (missing := sorted(set(ids) - set(found))) and not missing_as_empty:
        problems.append(
            f"{path}: {len(missing)} utterances have no hypothesis: {listing(missing)}. "
            "If the recogniser heard no words in them, set `missing_as_empty: true`."
        )
    raise_problems(problems)
    return [found.get(name, Hypothesis(name)) for name in ids]


def _read_ctm(path: Path, problems: list[str]) -> dict[str, Hypothesis]:
    words = []
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip() or line.startswith(";;"):
            continue
        try:
            name, _, start, length, word, *rest = line.split()
            begins, lasts, confidence = (
                float(field.replace(",", ".")) for field in (start, length, *(rest or ["1"])[:1])
            )
        except ValueError:
            problems.append(f"{path}, line {number}: a CTM line reads `id channel start duration word [confidence]`.")
            continue
        if not 0 <= confidence <= 1.01:  # rounding can take a posterior just past 1
            problems.append(f"{path}, line {number}: the confidence {rest[0]} is not between 0 and 1.")
        words.append((name, begins, word, confidence, begins + lasts))
    found: dict[str, Hypothesis] = {}
    for name, begins, word, confidence, ends in sorted(words, key=lambda entry: entry[:2]):
        found.setdefault(name, Hypothesis(name)).add(word, confidence, begins, ends)
    return found


def _read_table(path: Path, problems: list[str]) -> dict[str, Hypothesis]:
    table = Table(path, required=["id"])
    headings = [heading for heading in TEXT_HEADINGS if heading in table.keys]
    if not headings:
        raise InputError(f"{path}, line {table.header_line}: no column named {' or '.join(TEXT_HEADINGS)}.")
    found = _untimed([(place, row["id"], row[headings[0]]) for place, row in table.rows()], problems)
    problems += table.problems
    return found


def _read_text(path: Path, problems: list[str]) -> dict[str, Hypothesis]:
    return _untimed([(place, name, text) for name, (place, text) in read_keyed_lines(path, problems).items()], problems)


def _untimed(rows: list[tuple[str, str, str]], problems: list[str]) -> dict[str, Hypothesis]:
    found = {}
    for place, name, text in rows:
        if name in found:
            problems.append(f"{place}: '{name}' has a hypothesis already.")
        found[name] = Hypothesis.untimed(name, text)
    return found
