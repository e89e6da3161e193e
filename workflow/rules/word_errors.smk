# Counting word errors, and simulating them.


rule simulate_errors:
    """Corrupt the transcripts down to one word accuracy, which takes the beam's place in the file's name."""
    input:
        transcripts=TRANSCRIPTS,
        folds=CORPUS.folds,
    output:
        hypotheses=STUDY / "hypotheses" / SIMULATED / "beam-{beam}.parquet",
    log:
        log_file("simulate_errors/{beam}"),
    benchmark:
        timing_file("simulate_errors/{beam}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        shares={kind: SETTINGS["simulation"][kind] for kind in ("deletions", "insertions")},
        seed=SETTINGS["seed"],
        text=TEXT,
        code=code("simulate_errors"),
    script:
        "../scripts/simulate_errors.py"


rule score_words:
    """Align each beam's hypotheses with the reference transcripts."""
    input:
        transcripts=CORPUS.transcripts,
        hypotheses=planned(lambda stages, wildcards: hypothesis_files(wildcards.source, stages.beams(wildcards.source))),
    output:
        errors=STUDY / "word-errors/{source}.parquet",
        mistakes=STUDY / "word-errors/{source}/widest.parquet",
    log:
        log_file("score_words/{source}"),
    benchmark:
        timing_file("score_words/{source}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        beams=planned(lambda stages, wildcards: stages.beams(wildcards.source)),
        unit=SETTINGS["accuracy_unit"],
        text=TEXT,
        code=code("score_words"),
    script:
        "../scripts/score_words.py"
