"""The voice systems that a study names: `acoustic`, one for each encoder, and the user's own."""

import re
from dataclasses import replace
from pathlib import Path, PurePath

from emofuse.corpus.context import PlanningContext
from emofuse.runtime.errors import InputError, collecting, suggestion
from emofuse.study.names import ACOUSTIC
from emofuse.study.settings import Section
from emofuse.systems.base import Classifier, Extractor, VoiceSystem
from emofuse.systems.registry import CLASSIFIERS, EXTRACTORS

NEEDING_A_SOURCE = ("embedding", "table")  # so their own names are no value of `features`


def plan_voice_systems(context: PlanningContext, problems: list[str]) -> dict[str, VoiceSystem]:
    study, systems = context.study, {}
    entries: dict[str, Section] = {}
    if not context.corpus.audio.empty:
        with collecting(problems):
            systems[ACOUSTIC] = _acoustic_system(context)
        entries = {_embedding_name(model): {"features": model} for model in study.embeddings}
        if len(entries) < len(study.embeddings):
            problems.append("`embeddings`: two models end in the same name. Put one in a folder with another name.")
    if taken := [name for name in study.systems if name in (ACOUSTIC, *entries)]:
        problems.append(f"`systems`: the study has a system named {taken[0]} already. Choose another name.")
    entries |= study.systems
    for name, entry in entries.items():
        if "scores" in entry and context.folds.empty:  # they cannot be checked until the folds are put right
            continue
        with collecting(problems):
            systems[name] = _system(name, _with_features_of_others(entry, entries), context)
    copies = study.augmentation.copies
    return {name: replace(system, copies=copies) if system.only_listens else system for name, system in systems.items()}


def _acoustic_system(context: PlanningContext) -> VoiceSystem:
    acoustic = context.study.acoustic
    tables = [
        Extractor.named("table").plan({"features": path, "group": group}, context)
        for group, path in acoustic.tables.items()
    ]
    svm = Classifier.named("svm").plan({"experiments": acoustic.experiments}, context)
    return VoiceSystem((Extractor.named("acoustic").plan({}, context), *tables), svm)


def _embedding_name(model: str) -> str:
    path = PurePath(model if PurePath(model).is_absolute() else model.partition("@")[0])
    return "embedding-" + re.sub(r"[^\w.]+", "-", path.name)


def _with_features_of_others(entry: Section, entries: dict[str, Section]) -> Section:
    """`features` may name another system, or with `embedding` the study's one encoder."""
    features = entry.get("features")
    encoders = [own for name, own in entries.items() if name == _embedding_name(own.get("features", ""))]
    if features == "embedding" and len(encoders) == 1:
        return entry | encoders[0]
    other = {} if features in EXTRACTORS else entries.get(str(features), {})
    own_classifier = {key: entry[key] for key in ("classifier", "options", "grid") if key in entry}
    return {key: other[key] for key in other.keys() - {"classifier"}} | own_classifier if "features" in other else entry


def _system(name: str, entry: Section, context: PlanningContext) -> VoiceSystem:
    if "scores" in entry:
        return VoiceSystem((), Classifier.named("imported").plan(entry, context))
    extractor = Extractor.named(_extractor_kind(name, entry["features"], context))
    if extractor.reads_audio and context.corpus.audio.empty:
        raise InputError(f"`systems.{name}`: its features need audio, and the corpus has none.")
    classifier = entry.get("classifier", extractor.usual_classifier)
    fitting = CLASSIFIERS.keys() - {"scikit-learn", "imported", "probe"} | {extractor.usual_classifier}
    if "." not in classifier and classifier not in fitting:
        raise InputError(
            f"`systems.{name}.classifier` cannot be '{classifier}'. Give an import path, such as "
            f"sklearn.linear_model.LogisticRegression. {suggestion(classifier, fitting).replace('Choose', 'Or choose')}"
        )
    kind = Classifier.named("scikit-learn" if "." in classifier else classifier)
    return VoiceSystem((extractor.plan(entry, context),), kind.plan(entry, context))


def _extractor_kind(name: str, features: str, context: PlanningContext) -> str:
    if Path(features).is_absolute():
        return "embedding" if Path(features).is_dir() else "table"
    if "/" in features:
        return "embedding"
    if features not in (kinds := EXTRACTORS.keys() - set(NEEDING_A_SOURCE)):
        others = context.study.systems.keys() - {name} | set(map(_embedding_name, context.study.embeddings))
        raise InputError(
            f"`systems.{name}.features`: '{features}' is not a table's path, an encoder, or a system that has one "
            f"of those. {suggestion(features, kinds | others)}"
        )
    return features
