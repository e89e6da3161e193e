"""A saved model, ready to apply to files, folders, arrays and texts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emofuse.audio.band import Passband
from emofuse.audio.files import NotAudioError, UnreadableError
from emofuse.audio.samples import LONGEST_UTTERANCE_SECONDS, LOWEST_RATE, as_mono
from emofuse.errors import InputError
from emofuse.evaluation.calibration import ChanceOfBeingRight, Detector
from emofuse.evaluation.normalisation import FEWEST_UTTERANCES, normalised_by_speaker
from emofuse.fusion.rank import RankFusion
from emofuse.fusion.stacked import Stack
from emofuse.model.folders import files_under, is_named_as_audio, printable
from emofuse.model.format import read_model, with_folder
from emofuse.model.parts import AcousticPart, EmbeddingPart, WordPart
from emofuse.model.recogniser import SavedRecogniser
from emofuse.model.recordings import Turn, turns_of_file, turns_of_samples, why_unjudged
from emofuse.model.side_inputs import SideInputs
from emofuse.recognition.hypotheses import Hypothesis
from emofuse.text.spelling import Spelling

COLUMNS = ("path", "start", "end", "label", "confidence", "text", "note")
NOT_AUDIO = "not audio"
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


@dataclass
class _Pending:
    """A turn that is measured but not yet judged."""

    row: Row
    turn: Turn | None = None
    measures: list[np.ndarray] = field(default_factory=list)
    hypothesis: Hypothesis = field(default_factory=lambda: Hypothesis(""))


def load_model(folder: Source) -> "Model":
    """Open what a study saved in `results/NAME/model/`. A damaged model, or one from a newer release, is refused."""
    return Model(with_folder(read_model(Path(folder)), Path(folder).resolve()))


class Model:
    """`classes` are the labels that it gives, and `notes` the warnings of the study that made it."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self.classes: list[str] = stored["classes"]
        self.notes: list[str] = stored["notes"]
        self.system: str = stored["system"]
        self.speaker_normalised: bool = stored["speaker_normalised"]
        kinds: dict[str, type[AcousticPart | EmbeddingPart]] = {"acoustic": AcousticPart, "embedding": EmbeddingPart}
        self._voice = [kinds[part["kind"]](part) for part in stored["parts"] if part["kind"] in kinds]
        self._words = [WordPart(part) for part in stored["parts"] if part["kind"] == "words"]
        self._recogniser = stored["recogniser"] and SavedRecogniser(stored["recogniser"])
        self.adapts = bool(self._recogniser and self._recogniser.adapts)
        fusion = stored["fusion"]
        self._fusion = fusion and {"rank": RankFusion, "stacked": Stack}[fusion["method"]](**fusion["fitted"])
        self._confidence, self._detector = ChanceOfBeingRight(**stored["confidence"]), Detector(**stored["detector"])
        self._wideband = bool(self._voice) and stored["wideband"]
        self._passband, self._spelling = Passband(**stored["passband"]), Spelling(**stored["text"])
        self._whole_up_to = max(WHOLE_UP_TO_SECONDS, math.ceil(stored["longest_seconds"]))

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
        return pd.DataFrame(map(vars, rows), columns=list(COLUMNS))

    def predict_text(self, texts: Sequence[str]) -> pd.DataFrame:
        """For a model of the words alone: `label`, `confidence` and the normalised `text` of each string."""
        if self._voice or isinstance(texts, str):
            raise ValueError("This takes a list of strings, and a model whose final system is `words`.")
        pending = [_Pending(Row(), hypothesis=Hypothesis.untimed("", text)) for text in texts]
        return pd.DataFrame(map(vars, self._judged(pending, None)), columns=["label", "confidence", "text"])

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
        if false_alarm is not None and math.isinf(self._detector.threshold(false_alarm)):
            least = 100 / (len(self._detector.innocent_scores) + 1)
            raise InputError(f"The training data can vouch for a false-alarm rate of {least:.2g}% at the least.")
        if self.speaker_normalised and not one_speaker:
            raise InputError(
                "This model normalises by speaker, so say which files share one: use --one-speaker or --speakers."
            )
        if self._words and not self._recogniser and transcripts is None:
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
            yield _Pending(Row(printable(str(source)), note=f"{ERROR}the folder holds no audio"))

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
            yield _Pending(Row(name, note=NOT_AUDIO if is_other_file else f"{ERROR}the file {error}"))

    def _pending(self, name: str, turn: Turn, transcript: str | None, own_features: pd.Series | None) -> _Pending:
        row = Row(name, round(turn.start, 3), round(turn.end, 3), note=why_unjudged(turn, self._wideband))
        if row.note:
            return _Pending(row)
        turn = replace(turn, samples=self._passband.filtered(turn.samples, turn.rate))
        pending = _Pending(row, None, [part.measure(turn.samples, turn.rate, own_features) for part in self._voice])
        if transcript is not None:
            pending.hypothesis = Hypothesis.untimed("", transcript)
        elif self.adapts:
            pending.turn = turn
        elif self._words:
            (pending.hypothesis,) = self._recogniser.decode([(turn.samples, turn.rate)])
        return pending

    def _judged(self, batch: list[_Pending], false_alarm: float | None) -> list[Row]:
        live = [pending for pending in batch if not pending.row.note]
        if self.speaker_normalised and len(live) < FEWEST_UTTERANCES:
            for pending in live:
                pending.row.note = f"speaker normalisation needs {FEWEST_UTTERANCES} utterances of a speaker"
        elif live:
            if waiting := [(pending, pending.turn) for pending in live if pending.turn]:
                decoded = self._recogniser.decode([(turn.samples, turn.rate) for _, turn in waiting])
                for (pending, _), hypothesis in zip(waiting, decoded, strict=True):
                    pending.hypothesis = hypothesis
            for pending in live:
                pending.hypothesis = pending.hypothesis.normalised(self._spelling)
            for pending, label, confidence in zip(live, *self._decide(live, false_alarm), strict=True):
                pending.row.label, pending.row.confidence = self.classes[label], round(float(confidence), 4)
                pending.row.text, pending.row.note = " ".join(pending.hypothesis.words), pending.hypothesis.note
        return [pending.row for pending in batch]

    def _decide(self, live: list[_Pending], false_alarm: float | None) -> tuple[np.ndarray, np.ndarray]:
        measures = [np.stack(column) for column in zip(*(pending.measures for pending in live), strict=True)]
        if self.speaker_normalised:
            measures = [normalised_by_speaker(each, np.zeros(len(live))) for each in measures]
        systems = [part.scores(each) for part, each in zip(self._voice, measures, strict=True)]
        systems += [part.scores([pending.hypothesis for pending in live]) for part in self._words]
        scores = self._fusion.scores(systems) if self._fusion else systems[0]
        return (
            self._detector.decide(scores, false_alarm)
            if false_alarm
            else (scores.predicted, self._confidence.of(scores))
        )
