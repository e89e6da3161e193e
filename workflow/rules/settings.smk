# What the plan hands to jobs. Each function takes the plan and the wildcards.

from emofuse.report.tables import Notes


def trainer(plan, wildcards):
    return plan.trainers[wildcards.model]


def searcher(plan, wildcards):
    return plan.searchers[wildcards.searcher]


def preparer(plan, wildcards):
    return plan.preparers[wildcards.preparer]


def pilot(plan, wildcards):
    return plan.corpus.pilots[wildcards.source]


def whole_plan(plan, _):
    return Plan(plan.study, plan.corpus, {source: plan.beam_choices[source] for source in plan.piloted})


def recogniser(plan, wildcards):
    return plan.corpus.recognisers[wildcards.source].recogniser


def decoders(plan, wildcards):
    return tuple(decoder for decoder, _, _ in searches(plan.corpus.recognisers[wildcards.source].decodings))


def extractor(plan, wildcards):
    return plan.extractors[wildcards.extractor]


def voice_system(plan, wildcards):
    return plan.lineup.voice[wildcards.system]


def word_classifiers(plan, wildcards):
    return tuple((name, plan.word_classifier(name)) for name in plan.classifiers(wildcards.source))


def salience(plan, _):
    return plan.word_classifier("salience")


def notes(plan, _):
    return Notes(plan.corpus.notes, plan.lineup.notes)


def spelling(plan, _):
    return plan.facts.spelling


def decoders_under_conditions(plan, _):
    return tuple(decoder for decoder, _, _ in searches(plan.corpus.robustness.decodings))


def kept_voice_folds(plan, wildcards):
    return () if voice_system(plan, wildcards).classifier.why_unsaved else plan.kept_folds


def kept_word_folds(plan, wildcards):
    return plan.kept_folds if wildcards.source == plan.real_sources[0] else ()


def profiling(plan, _):
    return plan.profiling
