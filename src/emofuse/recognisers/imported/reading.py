"""Hypotheses that were made elsewhere: CTM, a table, or Kaldi's text form."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from emofuse.audio.clips import Clip
from emofuse.corpus.table import TABLE_SUFFIXES, Table, heading_key
from emofuse.corpus.text_files import read_keyed_lines
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.recognisers.imported.ctm import read_ctm
from emofuse.runtime.errors import InputError, listing, raise_problems

TEXT_HEADINGS = ("text", "hypothesis", "transcript", "transcription", "hypotheses", "hyp", "asr", "prediction")


@dataclass(frozen=True)
class HypothesisFile:
    hypotheses: str  # its path
    missing_as_empty: bool = False
    column: str | None = None
    encoding: str | None = None

    def read(
        self, ids: Collection[str], skipped: Collection[str], clips: Sequence[Clip] = ()
    ) -> tuple[list[Hypothesis], int]:
        """A hypothesis for each of `ids`, and how many words lie in no utterance.

        Those of `skipped` utterances may be in the file or not. `clips` say where in its recording each utterance is.
        """
        path, known, problems, outside = Path(self.hypotheses), {*ids, *skipped}, list[str](), 0
        if not path.is_file():
            raise InputError(f"{path}: there is no such file of hypotheses.")
        if path.suffix.lower() == ".ctm":
            found, outside = read_ctm(path, self.encoding, known, clips, problems)
        elif path.suffix.lower() in TABLE_SUFFIXES or self.column:
            found = _read_table(path, self.encoding, self.column, problems)
        else:
            lines = read_keyed_lines(path, problems, self.encoding)
            found = {name: Hypothesis.untimed(name, text) for name, (_, text) in lines.items()}
        if unknown := sorted(set(found) - known):
            problems.append(f"{path}: {len(unknown)} ids are not in the corpus: {listing(unknown)}.")
        if (missing := sorted(set(ids) - set(found))) and not self.missing_as_empty:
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
        if not candidates:
            raise InputError(f"{path}, line {table.header_line}: there is no column of words beside `id`.")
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
