# Decoding at each beam.

LATTICES = STUDY / "lattices/{model}-{shard}-{adaptation}-{speakers}-beam-{beam}"


rule decode_vosk:
    """Decode one shard at one beam, with word confidences."""
    input:
        shard=shard_file("shard"),
        trained=lambda wildcards: model_folder(wildcards.recogniser, wildcards.model),
    output:
        decoded=STUDY / "hypotheses/{recogniser}/shards/vosk-{model}-{shard}-beam-{beam}.json",
    log:
        log_file("decode_vosk/{recogniser}-{model}-{shard}-{beam}"),
    benchmark:
        timing_file("decode_vosk/{recogniser}-{model}-{shard}-{beam}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        ready=ready_model,
        code=code("decode_vosk"),
    script:
        "../scripts/decode_vosk.py"


rule decode_lattices:
    """Decode one shard at one beam with a GMM, adapting to its speakers."""
    input:
        shard=shard_file("shard"),
        model=rules.train_gmm.output.model,
        programs=KALDI,
    output:
        lattices=f"{LATTICES}.ark",
        cost=f"{LATTICES}.cost.json",
    log:
        log_file("decode_lattices/{model}-{shard}-{adaptation}-{speakers}-{beam}"),
    benchmark:
        timing_file("decode_lattices/{model}-{shard}-{adaptation}-{speakers}-{beam}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        code=code("decode_lattices"),
    script:
        "../scripts/decode_lattices.py"


rule read_lattices:
    """Words from lattices. Recognisers that differ only in these two weights share the lattices."""
    input:
        shards=ancient(per_decoding(STUDY / "corpus/shards/{shard}.json")),
        models=per_decoding(STUDY / "models/gmm/{model}"),
        lattices=per_decoding(f"{LATTICES}.ark"),
        costs=per_decoding(f"{LATTICES}.cost.json"),
        programs=KALDI,
    output:
        decoded=STUDY / "hypotheses/{recogniser}/shards/gmm-beam-{beam}.json",
    log:
        log_file("read_lattices/{recogniser}-{beam}"),
    benchmark:
        timing_file("read_lattices/{recogniser}-{beam}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        weights=of_recogniser(lambda settings, _: {key: settings[key] for key in ("lm_weight", "insertion_penalty")}),
        code=code("read_lattices"),
    script:
        "../scripts/read_lattices.py"


rule decode_whisper:
    input:
        shard=shard_file("shard"),
    output:
        decoded=STUDY / "hypotheses/{recogniser}/shards/whisper-{model}-{shard}-beam-inf.json",
    log:
        log_file("decode_whisper/{recogniser}-{model}-{shard}"),
    benchmark:
        timing_file("decode_whisper/{recogniser}-{model}-{shard}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        ready=ready_model,
        language=of_recogniser(lambda settings, _: settings.get("language", SETTINGS.get("language"))),
        code=code("decode_whisper"),
    script:
        "../scripts/decode_whisper.py"


rule import_hypotheses:
    input:
        labels=DESIGN["labels"],
        skipped=CORPUS.skipped,
        audio=CORPUS.audio,
    output:
        decoded=STUDY / "hypotheses/{recogniser}/shards/imported.json",
    log:
        log_file("import_hypotheses/{recogniser}"),
    benchmark:
        timing_file("import_hypotheses/{recogniser}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=of_recogniser(lambda settings, planned_part: settings | {"content": planned_part["final"]}),
        code=code("import_hypotheses"),
    script:
        "../scripts/import_hypotheses.py"


rule gather_hypotheses:
    input:
        decoded=decoded_shards,
    output:
        hypotheses=STUDY / "hypotheses/{recogniser}/beam-{beam}.parquet",
        cost=STUDY / "hypotheses/{recogniser}/beam-{beam}.cost.json",
    log:
        log_file("gather_hypotheses/{recogniser}-{beam}"),
    benchmark:
        timing_file("gather_hypotheses/{recogniser}-{beam}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        text=TEXT,
        code=code("gather_hypotheses"),
    script:
        "../scripts/gather_hypotheses.py"
