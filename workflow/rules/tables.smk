# The tables.

SOURCES = planned(lambda stages, _: stages.sources)


rule tabulate_systems:
    input:
        **DESIGN,
        audio=CORPUS.audio,
        details=CORPUS.details,
        skipped=CORPUS.skipped,
        scores=rules.fuse.output.scores,
    output:
        **tables("corpus", "skipped", "scores", "predictions", "confusion", "recalls", "operating-points"),
        **tables(*["published"] * bool(SETTINGS["published"])),
    log:
        log_file("tabulate_systems"),
    benchmark:
        timing_file("tabulate_systems")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        target=planned(lambda stages, _: {"class": stages.plan["target"]}),
        published=SETTINGS["published"],
        notes=NOTES,
        code=code("tabulate_systems"),
    script:
        "../scripts/tabulate_systems.py"


rule tabulate_ranking:
    input:
        ranking=planned(
            lambda stages, _: STUDY / f"scores/acoustic/fold-{list(stages.fold_batches)[-1]}.ranking.parquet"
        ),
    output:
        **tables("feature-ranking"),
    log:
        log_file("tabulate_ranking"),
    benchmark:
        timing_file("tabulate_ranking")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        notes=NOTES,
        code=code("tabulate_ranking"),
    script:
        "../scripts/tabulate_ranking.py"


rule tabulate_acoustic:
    input:
        **DESIGN,
        experiments=per_batch(rules.fit_acoustic.output.experiments),
        early=planned(lambda stages, _: early_fusion_files(stages, stages.early_fusion_sources[:1])),
    output:
        **tables("feature-groups", "feature-count", "kernels", "balancing"),
    log:
        log_file("tabulate_acoustic"),
    benchmark:
        timing_file("tabulate_acoustic")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        notes=NOTES,
        code=code("tabulate_acoustic"),
    script:
        "../scripts/tabulate_acoustic.py"


rule tabulate_words:
    input:
        **DESIGN,
        decisions=per_source(rules.classify_words.output.decisions),
        errors=per_source(rules.score_words.output.errors, lambda stages: stages.scored),
        mistakes=per_source(rules.score_words.output.mistakes, lambda stages: stages.scored),
        transcripts=CORPUS.transcripts,
        widest=planned(lambda stages, _: [widest_words(stages, source) for source in stages.sources]),
    output:
        **tables("sweep", "words-by-beam", "word-classifiers", "recognisers", "answer", "common-errors"),
        accuracy=STUDY / "scores/accuracy.parquet",
    log:
        log_file("tabulate_words"),
    benchmark:
        timing_file("tabulate_words")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        sources=SOURCES,
        margin=SETTINGS["margin"],
        text=TEXT,
        unit=SETTINGS["accuracy_unit"],
        notes=NOTES,
        code=code("tabulate_words"),
    script:
        "../scripts/tabulate_words.py"


rule tabulate_fusion:
    input:
        measures=per_source(rules.compare_fusions.output.measures),
        accuracy=rules.tabulate_words.output.accuracy,
    output:
        **tables("fusion", "fusion-by-beam"),
    log:
        log_file("tabulate_fusion"),
    benchmark:
        timing_file("tabulate_fusion")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        notes=NOTES,
        code=code("tabulate_fusion"),
    script:
        "../scripts/tabulate_fusion.py"


rule tabulate_differences:
    input:
        **DESIGN,
        scores=rules.fuse.output.scores,
        decisions=per_source(rules.classify_words.output.decisions),
    output:
        **tables("differences"),
    log:
        log_file("tabulate_differences"),
    benchmark:
        timing_file("tabulate_differences")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        sources=SOURCES,
        notes=NOTES,
        code=code("tabulate_differences"),
    script:
        "../scripts/tabulate_differences.py"


rule tabulate_cost:
    input:
        audio=CORPUS.audio,
        costs=planned(
            lambda stages, _: [
                rules.gather_hypotheses.output.cost.format(recogniser=name, beam=beam)
                for name, beam in stages.decodings
            ]
        ),
    output:
        cost=table("decoding-cost"),
    log:
        log_file("tabulate_cost"),
    benchmark:
        timing_file("tabulate_cost")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        decodings=planned(lambda stages, _: stages.decodings),
        notes=NOTES,
        code=code("tabulate_cost"),
    script:
        "../scripts/tabulate_cost.py"
