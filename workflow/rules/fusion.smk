# Fusion. Apart from the early kind, it reads the subsystems' scores and refits nothing beneath it.


rule fuse:
    """The headline systems: the subsystems, their fusion, and the final one."""
    input:
        **DESIGN,
        voice=planned(lambda stages, _: voice_files(stages, "")),
        voice_choices=planned(lambda stages, _: voice_files(stages, ".choices")),
        words=per_source(rules.classify_words.output.scores, lambda stages: stages.real_sources[:1]),
        word_choices=per_source(rules.classify_words.output.choices, lambda stages: stages.real_sources[:1]),
    output:
        **tables("choices"),
        scores=STUDY / "scores/systems.parquet",
        chosen=STUDY / "scores/choices.parquet",
    log:
        log_file("fuse"),
    benchmark:
        timing_file("fuse")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        fusions=planned(lambda stages, _: Systems(stages).fusions),
        final=planned(lambda stages, _: stages.plan["final"]),
        notes=NOTES,
        code=code("fuse"),
    script:
        "../scripts/fuse.py"


rule compare_fusions:
    """The voice with each word system of one source, by each method and at each beam."""
    input:
        **DESIGN,
        acoustic=per_batch(rules.fit_acoustic.output.scores),
        words=rules.classify_words.output.scores,
        early=planned(lambda stages, wildcards: early_fusion_files(stages, [wildcards.source])),
    output:
        measures=STUDY / "scores/fusion/{source}.parquet",
    log:
        log_file("compare_fusions/{source}"),
    benchmark:
        timing_file("compare_fusions/{source}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        seed=SETTINGS["seed"],
        code=code("compare_fusions"),
    script:
        "../scripts/compare_fusions.py"


rule fuse_early:
    """One SVM on the acoustic features and a few of salience. It is here so that acoustics never waits for words."""
    input:
        **DESIGN,
        features=FEATURES,
        choices=STUDY / "scores/acoustic/fold-{folds}.choices.parquet",
        words=planned(lambda stages, wildcards: widest_words(stages, wildcards.source)),
    output:
        scores=STUDY / "scores/fusion/{source}/early-{folds}.parquet",
    log:
        log_file("fuse_early/{source}-{folds}"),
    benchmark:
        timing_file("fuse_early/{source}-{folds}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=SVM_SETTINGS,
        words={"salience": SETTINGS["words"]["salience"]},
        seed=SETTINGS["seed"],
        code=code("fuse_early"),
    script:
        "../scripts/fuse_early.py"
