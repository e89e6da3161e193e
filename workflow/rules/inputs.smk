# The files that pass between stages, and which of them a job needs where that depends on the plan.

from emofuse.planning.plan import searches
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.report.catalogue import TABLES
from emofuse.runtime.kinds import parts_of
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.plain import identity
from emofuse.study.names import ACOUSTIC, REFERENCE, WORDS, beam_name
from emofuse.systems.acoustic.catalogue import GROUPS

CORPUS = {
    name: RESULTS / f"corpus/{name}.parquet"
    for name in ("audio", "transcripts", "labels", "details", "skipped", "folds")
}
DESIGN = {"labels": after_planning(CORPUS["labels"]), "folds": CORPUS["folds"]}
KALDI = RESULTS / "models/kaldi-installed"
MODEL = RESULTS / "models/{model}"
BEAM_CHOICE = RESULTS / "pilots/{source}.json"
PREPARED = RESULTS / "prepared/{preparer}/{shard}"
SEARCH = RESULTS / "searches/{searcher}/{shard}-beam-{beam}"
HYPOTHESES = RESULTS / "hypotheses/{source}/beam-{beam}"
WORD_ERRORS = RESULTS / "word-errors/{source}"
FEATURES = RESULTS / "features/{extractor}/{shard}.npz"
FEATURE_GROUPS = {group: RESULTS / f"features/{group}.parquet" for group in GROUPS}
SENTENCES = RESULTS / "features/sentences/{source}/beam-{beam}.npz"
VOICE_FIT = RESULTS / "scores/voice/{system}/fold-{folds}"
WORDS_FIT = RESULTS / "scores/words/{source}"
EARLY_FUSION = RESULTS / "scores/fusion/{source}/early-{folds}.parquet"
FUSION_MEASURES = RESULTS / "scores/fusion/{source}.parquet"
STACKED_BY_BEAM = RESULTS / "scores/fusion/{source}/stacked.parquet"
SYSTEMS = RESULTS / "scores/systems.parquet"
LIMITS = RESULTS / "scores/limits.npz"
DECIDER = RESULTS / "scores/final.npz"
ACCURACY = RESULTS / "scores/accuracy.parquet"
DRAWN = RESULTS / "scores/figures"
EXPORTED = RESULTS / "recognisers/{source}/am/final.mdl"


def table(name):
    return RESULTS / ("tables" if name in TABLES else "timings") / f"{name}.csv"


def tables(*names):
    return {name.replace("-", "_"): report(table(name), category=TABLES[name].section) for name in names}


def per_source(pattern, sources=lambda plan: plan.sources):
    return planned(lambda plan, _: expand(pattern, source=sources(plan)))


def beam_choices():
    """Asking for the beams tells Snakemake not to judge the job's parameters until they are known."""
    return per_source(BEAM_CHOICE, lambda plan: [source for source in plan.piloted if plan.beams(source)])


def shard_file(wildcard):
    """A shard is named by its content, so its date means nothing."""
    return ancient(planned(lambda _, wildcards: RESULTS / f"corpus/shards/{wildcards[wildcard]}.json"))


def trained_models(settings):
    """A ready model is no input, since its content is among the settings."""
    return expand(MODEL, model=sorted({each.digest for each in parts_of(settings, ModelFolder) if each.trained}))


def kaldi_for(choose):
    return ancient(planned(lambda plan, wildcards: [KALDI] if any(parts_of(choose(plan, wildcards), Kaldi)) else []))


def word_files(plan, source):
    """For each beam."""
    if source == REFERENCE:
        return [CORPUS["transcripts"]]
    return expand(f"{HYPOTHESES}.parquet", source=source, beam=list(map(beam_name, plan.beams(source))))


def widest_words(sources):
    return planned(lambda plan, _: [word_files(plan, source)[-1] for source in sources(plan)])


def feature_files(plan, extractors, with_copies=True):
    return [
        file
        for each in extractors
        for file in expand(FEATURES, extractor=identity(each), shard=plan.shards_of(each, with_copies))
    ]


def voice_files(plan, system, suffix):
    return expand(f"{VOICE_FIT}{suffix}", system=system, folds=plan.fold_batches(system))


def early_fusion_files(plan, sources):
    fused = [source for source in sources if source in plan.early_fusion_sources]
    return expand(EARLY_FUSION, source=fused, folds=plan.fold_batches())


def study_outputs(plan, _):
    published = [RESULTS / "report.html", RESULTS / "summary.txt", RESULTS / "model/model.json"]
    return [*published, *expand(EXPORTED, source=plan.exported), *(FEATURE_GROUPS.values() if plan.has_audio else ())]


def search_files(decodings, beam, suffix):
    return [f"{SEARCH}{suffix}".format(searcher=name, shard=shard, beam=beam) for _, name, shard in searches(decodings)]


def prepared_files(decoder, shard, suffix):
    return expand(f"{PREPARED}{suffix}", preparer=identity(decoder.preparer), shard=shard) if decoder.preparer else []


def prepared_costs(plan, wildcards):
    decodings = plan.corpus.recognisers[wildcards.source].decodings
    return [file for decoder, _, shard in searches(decodings) for file in prepared_files(decoder, shard, ".cost.json")]


def searched(suffix):
    return planned(lambda plan, w: search_files(plan.corpus.recognisers[w.source].decodings, w.beam, suffix))


def sentence_files(plan, wildcards):
    sources = dict.fromkeys(each for each in (wildcards.source, REFERENCE) if each in plan.sources)
    return [
        file
        for source in (sources if plan.corpus.sentences else ())
        for file in expand(SENTENCES, source=source, beam=list(map(beam_name, plan.beams(source))))
    ]


def every_voice_file(suffix):
    return planned(lambda plan, _: [file for name in plan.lineup.voice for file in voice_files(plan, name, suffix)])


def final_states(plan, _):
    words = expand(f"{WORDS_FIT}.npz", source=plan.real_sources[:1])
    return [(words if name == WORDS else voice_files(plan, name, ".npz"))[-1] for name in plan.lineup.final_parts]


def limits(plan, _):
    return [LIMITS] if plan.profiling else []


def features_of(plan, system):
    return feature_files(plan, system.extractors, with_copies=system.copies > 0)


def listening(plan):
    return {name: system for name, system in plan.lineup.voice.items() if system.only_listens}


def features_under_conditions(plan, _):
    extractors = [each for system in listening(plan).values() for each in system.extractors]
    if plan.profiling:
        extractors.append(plan.profiling.extractor)
    return expand(FEATURES, extractor=sorted(set(map(identity, extractors))), shard=plan.corpus.robustness.shards)


def features_to_refit(plan, _):
    unsaved = [system for system in listening(plan).values() if system.classifier.why_unsaved]
    return sorted({file for system in unsaved for file in features_of(plan, system)})


def searches_under_conditions(plan, _):
    decodings = plan.corpus.robustness.decodings
    return search_files(decodings, beam_name(plan.beams(plan.sources[0])[-1]), ".found") if decodings else []
