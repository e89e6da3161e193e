"""A saved model, ready to apply to files, folders, arrays and texts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emofuse.audio.clips import Clip, Utterance
from emofuse.audio.files import NotAudioError, UnreadableError
from emofuse.audio.samples import LONGEST_UTTERANCE_SECONDS, LOWEST_RATE, as_mono
from emofuse.evaluation.normalisation import FEWEST_UTTERANCES
from emofuse.model.folders import files_under, is_named_as_audio, printable
from emofuse.model.format import read_model
from emofuse.model.recordings import Turn, turns_of_file, turns_of_samples, why_unjudged
from emofuse.model.saved import SavedModel
from emofuse.model.scoring import Measures, Scorer
from emofuse.model.side_inputs import SideInputs
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.runtime.errors import InputError
from emofuse.systems.limits import telephone_verdict

COLUMNS = ("path", "start", "end", "label", "confidence", "text", "note")
NOT_AUDIO, NO_KNOWN_WORD = "not audio", "no word that the model knows"
WHOLE_UP_TO_SECONDS = 30  # or the longest utterance of the model's study
ERROR = "error: "  # starts the note of a file that could not be read
ADAPTED_AT_ONCE = 200  # turns
Source = str | PathLike[str]


@dataclass
class Row:
    path: str = ""
    start: float = math.nan
    end: float = math.nan
    label: str = ""
    confidence: float = math.nan
    text: str = ""
    note: str = ""
    probabilities: list[float] = field(default_factory=list)  # by class, where there is a label

    def cells(self, classes: int) -> list[str | float]:
        return [*(getattr(self, name) for name in COLUMNS), *(self.probabilities or [math.nan] * classes)]


@dataclass
class _Pending:
    """A turn that is measured but not yet judged."""

    row: Row
    is_judged: bool = True
    undecoded: Utterance | None = None  # for a recogniser that waits for more of its speaker
    measures: Measures = field(default_factory=list)
    hypothesis: Hypothesis = field(default_factory=lambda: Hypothesis(""))


def load_model(folder: Source) -> "Model":
    """Open what a study saved in `results/NAME/model/`. A damaged model, or one from a newer release, is refused."""
    return Model(read_model(Path(folder)))


class Model:
    """`classes` are the labels that it gives, and `notes` the warnings of the study that made it."""

    def __init__(self, saved: SavedModel) -> None:
        self.classes, self.notes, self.system = list(saved.classes), list(saved.notes), saved.system
        self.columns = [*COLUMNS, *(f"p_{name}" for name in self.classes)]
        self.speaker_normalised = saved.speaker_normalised
        self.adapts = bool(saved.recogniser and saved.recogniser.decoder.adapts_to_speaker)
        self._saved, self._scorer = saved, Scorer(saved)
        self._whole_up_to = max(WHOLE_UP_TO_SECONDS, math.ceil(saved.longest_seconds))

    def predict(
        self, audio: Source | Iterable[Source] | np.ndarray, rate: int | None = None, **options: Any
    ) -> pd.DataFrame:
        """A row for each short recording and for each turn of a long one, with the columns of `emofuse predict`.

        `audio` is a file, a folder, several of those, or an array of samples with its `rate`.
        `options` are those of `rows`.
        """
        if isinstance(audio, np.ndarray):
            if rate is None or rate < LOWEST_RATE:
                raise ValueError(f"An array needs its `rate`, from {LOWEST_RATE} Hz up.")
            rows = self.rows([(as_mono(audio), int(rate))], **options)
        else:
            rows = self.rows([audio] if isinstance(audio, str | PathLike) else audio, **options)
        return self._table(rows)

    def predict_text(self, texts: Sequence[str]) -> pd.DataFrame:
        """For a model of the words alone: a row for each string, with its normalised `text`."""
        if self._saved.voice or isinstance(texts, str):
            raise ValueError("This takes a list of strings, and a model whose final system is `words`.")
        pending = [_Pending(Row(), hypothesis=Hypothesis.untimed("", text)) for text in texts]
        table = self._table(self._judged(pending, None))
        return table.drop(columns=["path", "start", "end"])

    def _table(self, rows: Iterable[Row]) -> pd.DataFrame:
        return pd.DataFrame([row.cells(len(self.classes)) for row in rows], columns=self.columns)

    def explanation(self) -> str | None:
        """How the labels follow from the probabilities."""
        calibrator, target = self._saved.decider.calibrator, self._saved.decider.detector.target
        if not calibrator or np.isnan(calibrator.shares).any():
            return None
        name, share = self.classes[target], calibrator.shares[target]
        assumed = f"Probabilities assume the training data's mix of classes, in which {name} is {share:.0%}."
        if not calibrator.pool.weights.any():
            return f"{assumed} In training this model did no better than chance, so every row gets those shares."
        if len(self.classes) > 2:
            return f"{assumed} Labels treat the classes as equally important, so a rare one need not be the likeliest."
        threshold = calibrator.at_a_tie[target]
        return (
            f"{assumed} Labels treat both as equally important: a row is {name} where p_{name} is over {threshold:.2f}."
        )

    def rows(
        self,
        sources: Iterable[Source | tuple[np.ndarray, int]],
        false_alarm: float | None = None,
        one_speaker: bool = False,
        transcripts: dict[str, str] | None = None,
        features: pd.DataFrame | None = None,
    ) -> Iterator[Row]:
        """Yield each row as soon as it is known.

        `false_alarm` is the percentage of other utterances that may be taken for the target class.
        `one_speaker` says that all the sources share a speaker. `transcripts` and `features`, by
        each file's path or stem, are for a model that needs them; its files are then judged whole.
        """
        self._check_options(false_alarm, one_speaker, transcripts)
        beside = SideInputs(transcripts, features)
        measured = (each for source in sources for each in self._measured(source, beside))
        batch: list[_Pending] = []
        for pending in measured:
            if batch and not self.speaker_normalised:
                same_speaker = one_speaker or pending.row.path == batch[0].row.path
                if not (self.adapts and same_speaker and len(batch) < ADAPTED_AT_ONCE):
                    yield from self._judged(batch, false_alarm)
                    batch = []
            batch.append(pending)
        yield from self._judged(batch, false_alarm)

    def _check_options(self, false_alarm: float | None, one_speaker: bool, transcripts: dict[str, str] | None) -> None:
        if false_alarm is not None and not 0 < false_alarm < 100:
            raise InputError("The false-alarm rate is a percentage between 0 and 100.")
        detector = self._saved.decider.detector
        if false_alarm is not None and math.isinf(detector.threshold(false_alarm)):
            count = len(detector.non_target_scores)
            raise InputError(
                f"The lowest false-alarm rate that {count} training utterances support is {100 / (count + 1):.2g}%."
            )
        if self.speaker_normalised and not one_speaker:
            raise InputError(
                "This model normalises by speaker, so say which files share one: use --one-speaker or --speakers."
            )
        if self._saved.words and not self._saved.recogniser and transcripts is None:
            raise InputError("This model reads words but has no recogniser. Give each file's words with --transcripts.")

    def _measured(self, source: Source | tuple[np.ndarray, int], beside: SideInputs) -> Iterator[_Pending]:
        if isinstance(source, tuple) or not Path(source).is_dir():
            yield from self._measured_recording(source, beside, must_be_audio=True)
            return
        any_audio = False
        for file in files_under(Path(source)):
            for pending in self._measured_recording(file, beside, must_be_audio=is_named_as_audio(file)):
                any_audio |= pending.row.note != NOT_AUDIO
                yield pending
        if not any_audio:
            yield _Pending(Row(printable(str(source)), note=f"{ERROR}the folder holds no audio"), is_judged=False)

    def _measured_recording(
        self, source: Source | tuple[np.ndarray, int], beside: SideInputs, must_be_audio: bool
    ) -> Iterator[_Pending]:
        whole_up_to = LONGEST_UTTERANCE_SECONDS if beside else self._whole_up_to
        if isinstance(source, tuple):
            name, turns = "", turns_of_samples(*source, whole_up_to)
        else:
            name, turns = printable(str(source)), turns_of_file(Path(source), whole_up_to)
        try:
            for turn in turns:
                if beside and (turn.start or turn.end > whole_up_to or next(turns, None)):
                    raise UnreadableError(f"is over {whole_up_to} s, too long to judge whole")
                yield self._pending(name, turn, *beside.of(name))
        except (UnreadableError, OSError) as error:
            is_other_file = isinstance(error, NotAudioError) and not must_be_audio
            yield _Pending(Row(name, note=NOT_AUDIO if is_other_file else f"{ERROR}the file {error}"), is_judged=False)

    def _pending(
        self, name: str, turn: Turn, transcript: str | None, own_features: dict[str, float] | None
    ) -> _Pending:
        row = Row(name, round(turn.start, 3), round(turn.end, 3), note=why_unjudged(turn))
        if row.note:
            return _Pending(row, is_judged=False)
        utterance = Utterance(Clip("", name), turn.samples, turn.rate, own_features=own_features)
        measures, verdict = self._scorer.measure(utterance)
        listens = self._saved.voice or self._saved.recogniser
        if turn.telephone and self._saved.wideband and listens and verdict.is_trusted:
            verdict = telephone_verdict(bool(self._saved.voice), self._saved.heard_telephone_copies)
        pending = _Pending(replace(row, note=verdict.note), verdict.is_trusted, measures=measures)
        if not pending.is_judged:
            return pending
        if transcript is not None:
            pending.hypothesis = Hypothesis.untimed("", transcript)
        elif self.adapts:
            pending.undecoded = utterance
        elif self._saved.words:
            (pending.hypothesis,) = self._scorer.recognise([utterance])
        return pending

    def _judged(self, batch: list[_Pending], false_alarm: float | None) -> list[Row]:
        live = [pending for pending in batch if pending.is_judged]
        if self.speaker_normalised and len(live) < FEWEST_UTTERANCES:
            for pending in live:
                pending.row.note = f"speaker normalisation needs {FEWEST_UTTERANCES} utterances of a speaker"
        elif live:
            if waiting := [(pending, pending.undecoded) for pending in live if pending.undecoded]:
                decoded = self._scorer.recognise([utterance for _, utterance in waiting])
                for (pending, _), hypothesis in zip(waiting, decoded, strict=True):
                    pending.hypothesis = hypothesis
            heard = [pending.hypothesis.normalised(self._saved.text) for pending in live]
            scores = self._scorer.scores([pending.measures for pending in live], heard)
            decided = zip(live, heard, scores.has_say, *self._saved.decider.decide(scores, false_alarm), strict=True)
            for pending, hypothesis, has_say, label, confidence, chances in decided:
                row, notes = pending.row, [pending.row.note, hypothesis.note]
                if has_say or self._saved.voice:
                    row.label, row.confidence = self.classes[label], round(float(confidence), 4)
                    row.probabilities = chances.round(4).tolist()
                else:
                    notes.append(NO_KNOWN_WORD)
                row.text, row.note = " ".join(hypothesis.words), "; ".join(filter(None, notes))
        return [pending.row for pending in batch]
