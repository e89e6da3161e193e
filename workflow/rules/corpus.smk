# From a manifest or a corpus folder to tables, folds and the plan of shards.


checkpoint read_corpus:
    """Check the corpus, and plan the jobs. Only audio files that have changed are read."""
    output:
        plan=STUDY / "corpus/plan.json",
        audio=STUDY / "corpus/audio.parquet",
        transcripts=STUDY / "corpus/transcripts.parquet",
        labels=STUDY / "corpus/labels.parquet",
        details=STUDY / "corpus/details.parquet",
        skipped=STUDY / "corpus/skipped.parquet",
        folds=STUDY / "corpus/folds.parquet",
    log:
        log_file("read_corpus"),
    benchmark:
        timing_file("read_corpus")
    retries: 0
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        study=planning_settings(SETTINGS),
        # Looking at every file is no work for each job on a cluster.
        version=workflow.remote_exec or corpus_version(STUDY / "corpus/sources.json"),
        code=code("read_corpus"),
    script:
        "../scripts/read_corpus.py"


CORPUS = rules.read_corpus.output
DESIGN = {"labels": after_planning(CORPUS.labels), "folds": CORPUS.folds}
TRANSCRIPTS = after_planning(CORPUS.transcripts)
TEXT = planned(lambda stages, _: stages.plan["text"])
NOTES = planned(lambda stages, _: stages.plan["notes"])
