"""`emofuse predict`: CSV on standard output, a row as soon as it is known."""

import argparse
import csv
import math
import sys
from pathlib import Path

from emofuse.corpus.feature_tables import read_user_features
from emofuse.corpus.names import spelling_key
from emofuse.corpus.table import Table
from emofuse.corpus.text_files import read_keyed_lines
from emofuse.model.folders import files_under, is_named_as_audio
from emofuse.model.loading import ERROR, load_model
from emofuse.report.spreadsheets import as_spreadsheet_text
from emofuse.runtime.errors import InputError, listing, raise_problems


def predict(options: argparse.Namespace) -> int:
    """Return 1 if any file could not be read."""
    model, problems = load_model(options.model), list[str]()
    settings = {
        "false_alarm": options.false_alarm,
        "one_speaker": options.one_speaker or bool(options.speakers),
        "features": options.features and read_user_features(options.features),
        "transcripts": options.transcripts
        and {name: text for name, (_, text) in read_keyed_lines(options.transcripts, problems).items()},
    }
    raise_problems(problems)
    groups = _by_speaker(options.audio, options.speakers) if options.speakers else [options.audio]
    for note in model.notes:
        print(f"emofuse: from the model's study: {note}", file=sys.stderr)
    if not options.false_alarm and (explanation := model.explanation()):
        print(f"emofuse: {explanation}", file=sys.stderr)
    if model.adapts and not settings["one_speaker"]:
        print("emofuse: the recogniser adapts to each file alone. It does better with --speakers.", file=sys.stderr)
    writer, failures = csv.writer(sys.stdout, lineterminator="\n"), 0
    for number, row in enumerate(row for group in groups for row in model.rows(group, **settings)):
        if not number:  # not before, so that a refusal leaves the output empty
            writer.writerow(model.columns)
        writer.writerow(
            as_spreadsheet_text(cell) if isinstance(cell, str) else "" if math.isnan(cell) else cell
            for cell in row.cells(len(model.classes))
        )
        sys.stdout.flush()
        if row.note.startswith(ERROR):
            failures += 1
            print(f"emofuse: {row.path}: {row.note.removeprefix(ERROR)}", file=sys.stderr)
    return int(failures > 0)


def _by_speaker(sources: list[str], path: Path) -> list[list[str]]:
    if not path.is_file():
        raise InputError(f"{path}: there is no such table of speakers.")
    table = Table(path, required=["path", "speaker"])
    speakers = {
        (path.parent / row["path"].replace("\\", "/")).resolve(): spelling_key(row["speaker"])
        for _, row in table.rows()
    }
    files = [
        str(file) for source in sources for file in (files_under(Path(source)) if Path(source).is_dir() else [source])
    ]
    if missing := [file for file in files if is_named_as_audio(Path(file)) and not speakers.get(Path(file).resolve())]:
        table.problems.append(f"{path}: no speaker is given for {listing(missing)}.")
    raise_problems(table.problems)
    groups: dict[str, list[str]] = {}
    for file in files:
        groups.setdefault(speakers.get(Path(file).resolve()) or file, []).append(file)
    return list(groups.values())
