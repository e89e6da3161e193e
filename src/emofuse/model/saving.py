"""Bundling what the fold `all` fitted for the final system. Nothing is fitted here."""

import math
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from emofuse.evaluation.folds import FINAL_FOLD
from emofuse.model.format import write_model
from emofuse.model.saved import SavedModel, SavedRecogniser, VoicePart
from emofuse.planning.plan import Plan
from emofuse.runtime.digests import model_files
from emofuse.runtime.kinds import parts_of, with_parts
from emofuse.runtime.located import LocalFile, ModelFolder
from emofuse.runtime.plain import read_state
from emofuse.study.names import WORDS
from emofuse.systems.base import Fitted, VoiceSystem
from emofuse.systems.fusion.decider import Decider
from emofuse.systems.limits import Limits
from emofuse.systems.words.base import FittedWords


def save_model(
    plan: Plan, states: Mapping[str, str | Path], decider: str | Path, limits: Limits | None, folder: Path
) -> None:
    """`states` has the file of each part of the final system."""
    facts, systems = plan.facts, {name: plan.lineup.voice[name] for name in states if name != WORDS}
    model = SavedModel(
        system=plan.lineup.final,
        classes=facts.classes,
        notes=plan.corpus.notes,
        wideband=facts.wideband,
        heard_telephone_copies=all(system.copies for system in systems.values() if system.listens),
        front_end=facts.front_end,
        text=facts.spelling,
        longest_seconds=facts.longest_seconds,
        speaker_normalised=any(system.speaker_normalised for system in systems.values()),
        voice=tuple(_voice_part(plan, system, states[name]) for name, system in systems.items()),
        words=read_state(states[WORDS], dict[str, FittedWords])[FINAL_FOLD] if WORDS in states else None,
        recogniser=_recogniser(plan),
        decider=read_state(decider, Decider),
        limits=limits,
    )
    # A state names a model where it lay when the state was made.
    present = {each.digest: each for each in parts_of(plan.corpus, ModelFolder)}
    heard_with = [each.digest for each in parts_of(model.recogniser, ModelFolder)][:1]

    def carried_or_named(named: ModelFolder) -> ModelFolder:
        source, name = present[named.digest], "recogniser" if named.digest in heard_with else f"encoder-{named.digest}"
        if source.public_name:
            return replace(source, path=None)
        copy_model(source.location, folder / name)
        return replace(source, path=name)

    model = with_parts(model, LocalFile, lambda file: replace(file, path=None))
    write_model(folder, with_parts(model, ModelFolder, carried_or_named))


def _voice_part(plan: Plan, system: VoiceSystem, state: str | Path) -> VoicePart:
    """The extractor that the limits are taken from stays whole."""
    fitted, profiled = read_state(state, dict[str, Fitted])[FINAL_FOLD], plan.profiling and plan.profiling.extractor
    extractors = (each if each == profiled else each.up_to(fitted.deepest_layer) for each in system.extractors)
    return VoicePart(tuple(extractors), fitted)


def _recogniser(plan: Plan) -> SavedRecogniser | None:
    if not plan.final_recogniser:
        return None
    beam = plan.beams(plan.real_sources[0])[-1]
    return SavedRecogniser(plan.final_recogniser, None if math.isinf(beam) else beam)


def copy_model(source: Path, target: Path) -> None:
    for file in model_files(source):
        (copy := target / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
