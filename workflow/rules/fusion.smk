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
    params:
        fusions=planned(lambda stages, _: Systems(stages).fusions),
        final=planned(lambda stages, _: stages.plan["final"]),
        notes=NOTES,
        code=code("fuse"),
    script:
        "../scripts/fuse.py"


rule compare_fusions:
    """The voice with each word system of one source, by rank and by MLP, and at each beam."""
    input:
        **DESIGN,
        acoustic=per_fold(rules.fit_acoustic.output.scores),
        words=rules.classify_words.output.scores,
    output:
        measures=STUDY / "scores/fusion/{source}.late.parquet",
    log:
        log_file("compare_fusions/{source}"),
    benchmark:
        timing_file("compare_fusions/{source}")
    conda:
        ENVIRONMENT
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
        words=planned(lambda stages, wildcards: widest_words(stages, wildcards.source)),
    output:
        measures=STUDY / "scores/fusion/{source}.early.parquet",
        group=STUDY / "scores/fusion/{source}.group.parquet",
    log:
        log_file("fuse_early/{source}"),
    benchmark:
        timing_file("fuse_early/{source}")
    conda:
        ENVIRONMENT
    params:
        beam=planned(lambda stages, wildcards: stages.beams(wildcards.source)[-1]),
        settings=SVM_SETTINGS,
        words={"salience": SETTINGS["words"]["salience"]},
        seed=SETTINGS["seed"],
        code=code("fuse_early"),
    script:
        "../scripts/fuse_early.py"
