"""Hypotheses that were made elsewhere: CTM, a table, or Kaldi's text form."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from emofuse.audio.clips import Clip
from emofuse.corpus.table import TABLE_SUFFIXES, Table, heading_key
from emofuse.corpus.text_files import read_keyed_lines
from emofuse.errors import InputError, listing, raise_problems
from emofuse.recognition.ctm import read_ctm
from emofuse.recognition.hypotheses import Hypothesis

TEXT_HEADINGS = ("text", "hypothesis", "transcript", "transcription", "hypotheses", "hyp", "asr", "prediction")


def read_imported(
    settings: dict[str, Any], ids: Collection[str], skipped: Collection[str], clips: Sequence[Clip] = ()
) -> tuple[list[Hypothesis], int]:
    """A hypothesis for each of `ids`, and how many words lie in no utterance.

    Those of `skipped` utterances may be in the file or not. `clips` say where in its recording each utterance is.
    """
    path, encoding, problems, outside = Path(settings["hypotheses"]), settings.get("encoding"), list[str](), 0
    if not path.is_file():
        raise InputError(f"{path}: there is no such file of hypotheses.")
    known = {*ids, *skipped}
    if path.suffix.lower() == ".ctm":
        found, outside = read_ctm(path, encoding, known, clips, problems)
    elif path.suffix.lower() in TABLE_SUFFIXES or "column" in settings:
        found = _read_table(path, encoding, settings.get("column"), problems)
    else:
        lines = read_keyed_lines(path, problems, encoding)
        found = {name: Hypothesis.untimed(name, text) for name, (_, text) in lines.items()}
    if unknown := sorted(set(found) - known):
        problems.append(f"{path}: {len(unknown)} ids are not in the corpus: {listing(unknown)}.")
    if (missing := sorted(set(ids) - set(found))) and not settings["missing_as_empty"]:
        problems.append(
            f"{path}: {len(missing)} utterances have no hypothesis: {listing(missing)}. "
            "If the recogniser heard no words in them, set `missing_as_empty: true`."
        )
    raise_problems(problems)
    return [found.get(name, Hypothesis(name)) for name in ids], outside


def _read_table(path: Path, encoding: str | None, column: str | None, problems: list[str]) -> dict[str, Hypothesis]:
    table, found = Table(path, ["id", column] if column else ["id"], encoding), {}
    headings = [heading for heading in table.headings if any(word in heading_key(heading) for word in TEXT_HEADINGS)]
    if not column and (len(headings) != 1 or heading_key(headings[0]) not in TEXT_HEADINGS):
        candidates = headings or [heading for heading in table.headings if heading_key(heading) != "id"]
        raise InputError(
            f"{path}, line {table.header_line}: which column holds the recogniser's words: "
            f"{listing(candidates, separator=' or ')}? Name it as the recogniser's `column`."
        )
    for place, row in table.rows():
        if row["id"] in found:
            problems.append(f"{place}: '{row['id']}' has a hypothesis already.")
        found[row["id"]] = Hypothesis.untimed(row["id"], row[heading_key(column or headings[0])])
    problems += table.problems
    return found
