# Pretrained encoders of speech and of text. Each is named by its files' content.

from emofuse.study.stages import encoder_settings


rule embed_speech:
    input:
        shard=shard_file("shard"),
    output:
        embeddings=STUDY / "features/embeddings/{model}/{shard}.npz",
    log:
        log_file("embed_speech/{model}-{shard}"),
    benchmark:
        timing_file("embed_speech/{model}-{shard}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        folder=pretrained_folder,
        band=planned(lambda stages, _: stages.plan["band"]),
        code=code("embed_speech"),
    script:
        "../scripts/embed_speech.py"


rule fit_probes:
    """A linear model on one encoder's layers, in every fold."""
    input:
        **DESIGN,
        embeddings=planned(lambda stages, wildcards: embedding_shards(stages, [wildcards.system])),
    output:
        scores=STUDY / "scores/{system}/folds.parquet",
        choices=STUDY / "scores/{system}/folds.choices.parquet",
    log:
        log_file("fit_probes/{system}"),
    benchmark:
        timing_file("fit_probes/{system}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        code=code("fit_probes"),
    script:
        "../scripts/fit_probes.py"


rule embed_sentences:
    input:
        words=planned(lambda _, wildcards: hypothesis_files(wildcards.source, [wildcards.beam]) or [CORPUS.transcripts]),
    output:
        embeddings=STUDY / "features/sentences/{model}/{source}/beam-{beam}.npz",
    log:
        log_file("embed_sentences/{model}-{source}-{beam}"),
    benchmark:
        timing_file("embed_sentences/{model}-{source}-{beam}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        folder=pretrained_folder,
        encoding=encoder_settings(SETTINGS["words"]),
        code=code("embed_sentences"),
    script:
        "../scripts/embed_sentences.py"
