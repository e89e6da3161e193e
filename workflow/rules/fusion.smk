# Fusion. Apart from the early kind, it reads the subsystems' scores and refits nothing beneath it.

from emofuse.systems.registry import FUSIONS


# The headline systems: the subsystems, their fusion, and the final one.
use rule job as fuse with:
    input:
        **DESIGN,
        voice=every_voice_file(".parquet"),
        findings=every_voice_file(".findings.zip"),
        words=per_source(f"{WORDS_FIT}.parquet", lambda plan: plan.headline_sources.values()),
        word_choices=per_source(f"{WORDS_FIT}.choices.parquet", lambda plan: plan.headline_sources.values()),
    output:
        **tables("choices"),
        scores=SYSTEMS,
        decider=DECIDER,
    log:
        log_file("fuse"),
    benchmark:
        timing_file("fuse")
    params:
        **runs(
            "fuse",
            lineup=lambda plan, _: plan.lineup,
            word_systems=lambda plan, _: list(plan.headline_sources),
            modules=FUSIONS.values(),
            target=lambda plan, _: plan.facts.target,
            notes=notes,
        ),


# The voice with each word system of one source, by each method and at each beam.
use rule job as compare_fusions with:
    input:
        **DESIGN,
        voice=planned(
            lambda plan, _: [f for name in plan.lineup.plain_voice for f in voice_files(plan, name, ".parquet")]
        ),
        words=f"{WORDS_FIT}.parquet",
        early=planned(lambda plan, wildcards: early_fusion_files(plan, [wildcards.source])),
    output:
        measures=FUSION_MEASURES,
        stacked=STACKED_BY_BEAM,
    log:
        log_file("compare_fusions/{source}"),
    benchmark:
        timing_file("compare_fusions/{source}")
    resources:
        **asks_for(lambda plan, wildcards: needs.word_sweep(plan, wildcards.source)),
    params:
        **runs("compare_fusions", seed=STUDY.seed),


# One SVM on the acoustic features and a few of salience. It is apart so that acoustics never waits for words.
use rule job as fuse_early with:
    input:
        **DESIGN,
        features=planned(lambda plan, _: feature_files(plan, plan.lineup.voice[ACOUSTIC].extractors, with_copies=False)),
        findings=expand(f"{VOICE_FIT}.findings.zip", system=ACOUSTIC, allow_missing=True),
        words=planned(lambda plan, wildcards: word_files(plan, wildcards.source)[-1]),
    output:
        scores=EARLY_FUSION,
    log:
        log_file("fuse_early/{source}-{folds}"),
    benchmark:
        timing_file("fuse_early/{source}-{folds}")
    resources:
        **asks_for(lambda plan, wildcards: needs.early_fusion(plan, wildcards.folds)),
    params:
        **runs("fuse_early", system=lambda plan, _: plan.lineup.voice[ACOUSTIC], salience=salience),
