# The word classifiers.


rule classify_words:
    """Every classifier on one source of words: at each beam, in each fold, with each kind of training."""
    input:
        **DESIGN,
        hypotheses=planned(lambda stages, wildcards: hypothesis_files(wildcards.source, stages.beams(wildcards.source))),
        references=planned(lambda stages, _: [CORPUS.transcripts] * stages.plan["all_transcripts"]),
        sentences=planned(
            lambda stages, wildcards: sentence_files(
                stages, [wildcards.source] + [REFERENCE] * stages.plan["all_transcripts"]
            )
        ),
        errors=planned(
            lambda stages, wildcards: [rules.score_words.output.errors.format(**wildcards)]
            * (wildcards.source in stages.scored)
        ),
    output:
        scores=STUDY / "scores/words/{source}.parquet",
        decisions=STUDY / "scores/words/{source}.decisions.parquet",
        choices=STUDY / "scores/words/{source}.choices.parquet",
    log:
        log_file("classify_words/{source}"),
    benchmark:
        timing_file("classify_words/{source}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        beams=planned(lambda stages, wildcards: stages.beams(wildcards.source)),
        classifiers=planned(lambda stages, wildcards: stages.classifiers(wildcards.source)),
        settings=SETTINGS["words"],
        code=code("classify_words"),
    script:
        "../scripts/classify_words.py"


rule study_salience:
    """Salience by n-gram order, and the most salient n-grams, at each recogniser's widest beam."""
    input:
        **DESIGN,
        words=planned(lambda stages, _: [widest_words(stages, source) for source in stages.real_sources]),
    output:
        **tables("ngram-orders", "salient-words"),
    log:
        log_file("study_salience"),
    benchmark:
        timing_file("study_salience")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        sources=planned(lambda stages, _: stages.real_sources),
        settings=SETTINGS["words"],
        notes=NOTES,
        code=code("study_salience"),
    script:
        "../scripts/study_salience.py"
