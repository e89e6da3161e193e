"""Which systems a study scores beside its voice systems, and which one is saved."""

from collections.abc import Sequence
from dataclasses import replace

from emofuse.runtime.errors import InputError, listing, suggestion
from emofuse.study.names import ACOUSTIC, FINAL, WORDS, of_recogniser
from emofuse.study.settings import Study
from emofuse.systems.base import VoiceSystem
from emofuse.systems.lineup import FusedSystem, Lineup
from emofuse.systems.svm.classifier import RankedSvm

NORMALISATION_NOTE = "Speaker normalisation uses a held-out speaker's other, unlabelled utterances."
FUSION_NAMES = ("fusion", "stacked", "stacked-voice", "stacked-saved")


def plan_lineup(
    study: Study, voice: dict[str, VoiceSystem], has_words: bool, hears_words: bool, further: Sequence[str] = ()
) -> Lineup:
    """`hears_words` says that the first recogniser can be run on new audio. `further` are the others."""
    with_features = [name for name, system in voice.items() if system.extractors]
    twins = {name: f"{name}-speaker-normalised" for name in [*with_features, "stacked"] if study.speaker_normalisation}
    if taken := voice.keys() & {WORDS, FINAL, *FUSION_NAMES, *twins.values()}:
        raise InputError(f"`systems`: the name {min(taken)} is that of a built-in system. Choose another.")
    left_out = {name: reason for name, system in voice.items() if (reason := _why_not_from_audio(system))}
    usable = [name for name in voice if name not in left_out]
    words, heard = [WORDS] if has_words else [], [WORDS] if hears_words else []
    stacks = {"stacked": [*voice, *words]}
    if usable + heard != stacks["stacked"]:
        stacks["stacked-voice" if usable + heard == list(voice) else "stacked-saved"] = usable + heard
    from_audio = list(stacks)[-1] if len(usable + heard) > 1 else next(iter(usable + words))
    if has_words:
        stacks.setdefault("stacked-voice", list(voice))
    if twins:
        stacks[twins["stacked"]] = [twins[name] for name in usable] + heard
    fusions = {"fusion": FusedSystem("rank", (ACOUSTIC, WORDS))} if ACOUSTIC in voice and has_words else {}
    fusions |= {name: FusedSystem("stacked", tuple(parts)) for name, parts in stacks.items() if len(parts) > 1}
    every = voice | {twins[name]: _normalised(system) for name, system in voice.items() if name in twins}
    final = from_audio if study.final == "auto" else study.final
    if final not in (known := [*every, *words, *fusions]):
        raise InputError(f"`final`: this study has no system '{final}'. {suggestion(final, known)}")
    plain_forms = {twin: name for name, twin in twins.items() if twin in known}
    further_words = {of_recogniser(WORDS, name): name for name in further}
    for words_system, name in further_words.items() if voice else ():
        fusions[of_recogniser("stacked", name)] = FusedSystem("stacked", (*voice, words_system))
    voice_alone = next(iter(voice), None) if len(voice) < 2 else "stacked-voice" if has_words else "stacked"
    lineup = Lineup(every, fusions, plain_forms, final, _notes(every, fusions, final), (), further_words, voice_alone)
    for part in lineup.final_parts:
        if part in every and (reason := every[part].classifier.why_unsaved):
            raise InputError(f"`final`: the system {part} cannot be saved, since {reason}. Choose another.")
    return replace(lineup, remarks=_remarks(study, lineup, left_out))


def _why_not_from_audio(system: VoiceSystem) -> str | None:
    """None if a saved model can get the system's scores from new audio. `acoustic` stays, whatever has joined it."""
    if system.classifier.why_unsaved:
        return system.classifier.why_unsaved
    if not system.listens:
        return "its features were made elsewhere, and new audio has none"
    return None


def _normalised(system: VoiceSystem) -> VoiceSystem:
    if isinstance(system.classifier, RankedSvm):
        system = replace(system, classifier=replace(system.classifier, experiments=False))
    return replace(system, speaker_normalised=True)


def _notes(voice: dict[str, VoiceSystem], fusions: dict[str, FusedSystem], final: str) -> dict[str, str]:
    """A fusion has the notes of its parts."""
    notes = {
        name: [system.classifier.note, NORMALISATION_NOTE if system.speaker_normalised else None]
        for name, system in voice.items()
    }
    notes |= {name: [note for part in fused.parts for note in notes.get(part, ())] for name, fused in fusions.items()}
    notes[FINAL] = notes.get(final, [])
    return {name: " ".join(dict.fromkeys(filter(None, own))) for name, own in notes.items() if any(own)}


def _remarks(study: Study, lineup: Lineup, left_out: dict[str, str]) -> tuple[str, ...]:
    remarks = [
        f"The system {name} is scored, but stays out of the default `final`: {reason}."
        for name, reason in left_out.items()
        if study.final == "auto"
    ]
    if any(system.copies for system in lineup.voice.values()):
        remarks.append(
            f"The voice systems also learn from degraded copies of the training audio "
            f"({study.augmentation.copies} of each). Only originals are scored."
        )
    if study.acoustic.tables and ACOUSTIC in lineup.voice:
        remarks.append(
            f"Your own features ({listing(study.acoustic.tables)}) have joined the system `acoustic` through "
            "`acoustic.tables`, so it is not the papers' system. Under `systems`, a table is a system of its own."
        )
    return tuple(remarks)
