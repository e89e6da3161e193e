# What a study leaves behind for new audio.


rule save_model:
    input:
        **DESIGN,
        plan=CORPUS.plan,
        scores=rules.fuse.output.scores,
        choices=[rules.fuse.output.chosen],
        features=if_final_has("acoustic", lambda stages, _: FEATURES),
        embeddings=if_final_has("embedding", embedding_shards),
        words=if_final_has("words", lambda stages, _: [widest_words(stages, stages.real_sources[0])]),
        sentences=if_final_has(
            "words", lambda stages, _: sentence_files(stages, stages.real_sources[:1], widest_only=True)
        ),
        recogniser=if_final_has("words", lambda stages, _: final_recogniser(stages, stages.real_sources[0])),
    output:
        model=STUDY / "model/model.json",
    log:
        log_file("save_model"),
    benchmark:
        timing_file("save_model")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        study=SETTINGS,
        code=code("save_model"),
    script:
        "../scripts/save_model.py"


rule export_recogniser:
    """The Vosk model that has heard every training speaker, as an ordinary folder under the recogniser's name."""
    input:
        model=planned(lambda stages, wildcards: final_recogniser(stages, wildcards.recogniser)),
    output:
        model=STUDY / "recognisers/{recogniser}/am/final.mdl",
    log:
        log_file("export_recogniser/{recogniser}"),
    benchmark:
        timing_file("export_recogniser/{recogniser}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        code=code("export_recogniser"),
    script:
        "../scripts/export_recogniser.py"
