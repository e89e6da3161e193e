# What the plan hands to jobs. Each function takes the plan and the wildcards.

from emofuse.report.tables import Notes


def trainer(plan, wildcards):
    return plan.trainers[wildcards.model]


def searcher(plan, wildcards):
    return plan.searchers[wildcards.searcher]


def recogniser(plan, wildcards):
    return plan.corpus.recognisers[wildcards.source].recogniser


def decoders(plan, wildcards):
    return tuple(decoder for decoder, _, _ in plan.searches(wildcards.source))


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
