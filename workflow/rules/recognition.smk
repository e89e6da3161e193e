# Training recognisers, decoding at each beam, and counting word errors.

KALDI_ENVIRONMENT = PROJECT / "envs/kaldi.yaml"
KALDI_VERSION = {"kaldi": SETTINGS.get("kaldi") or file_digest(KALDI_ENVIRONMENT)}
LATTICES = STUDY / "lattices/{model}-{shard}-{adaptation}-{speakers}-beam-{beam}"


rule install_kaldi:
    """Install Kaldi into the user's cache unless it is there, and note where. This runs before each round of training."""
    output:
        programs=temp(STUDY / "models/kaldi-folder.txt"),
    log:
        log_file("install_kaldi"),
    benchmark:
        timing_file("install_kaldi")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        kaldi={"own": SETTINGS.get("kaldi"), "environment": str(KALDI_ENVIRONMENT)},
        code=code("install_kaldi"),
    script:
        "../scripts/install_kaldi.py"


KALDI = ancient(rules.install_kaldi.output.programs)


rule train_vosk:
    """Train a Vosk model. It is named by all that it learns from, so recognisers that agree on that share it."""
    input:
        training=shard_file("model"),
        history=HISTORY,
        programs=KALDI,
    output:
        model=directory(STUDY / "models/vosk/{model}"),
    log:
        log_file("train_vosk/{model}"),
    benchmark:
        timing_file("train_vosk/{model}")
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        seed=SETTINGS["seed"],
        kaldi=KALDI_VERSION,
        code=code("train_vosk"),
    script:
        "../scripts/train_vosk.py"


rule train_gmm:
    """Train the papers' recogniser, or adapt a background model, which this rule trains too."""
    input:
        training=shard_file("model"),
        history=HISTORY,
        background=background_model,
        programs=KALDI,
    output:
        model=directory(STUDY / "models/gmm/{model}"),
    log:
        log_file("train_gmm/{model}"),
    benchmark:
        timing_file("train_gmm/{model}")
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        kaldi=KALDI_VERSION,
        code=code("train_gmm"),
    script:
        "../scripts/train_gmm.py"


rule decode_vosk:
    """Decode one shard at one beam, with word confidences."""
    input:
        shard=shard_file("shard"),
        history=HISTORY,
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
        history=HISTORY,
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
        history=HISTORY,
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
        code=code("gather_hypotheses"),
    script:
        "../scripts/gather_hypotheses.py"


rule score_language_models:
    input:
        audio=CORPUS.audio,
        transcripts=CORPUS.transcripts,
        shards=ancient(CORPUS.shards),
        models=planned(lambda stages, _: [model_folder(name, model)[0] for name, model, _ in stages.trained_models]),
    output:
        **tables("language-models"),
    log:
        log_file("score_language_models"),
    benchmark:
        timing_file("score_language_models")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        models=planned(lambda stages, _: stages.trained_models),
        notes=NOTES,
        code=code("score_language_models"),
    script:
        "../scripts/score_language_models.py"


rule simulate_errors:
    """Corrupt the transcripts down to one word accuracy, which takes the beam's place in the file's name."""
    input:
        transcripts=CORPUS.transcripts,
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
        code=code("score_words"),
    script:
        "../scripts/score_words.py"
