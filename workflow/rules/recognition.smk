"""Training recognisers, decoding at each beam, and counting word errors."""

KALDI_ENVIRONMENT = PROJECT / "envs/kaldi.yaml"


rule install_kaldi:
    """Install Kaldi into the user's cache unless it is there, and note where. This runs before each round of training."""
    localrule: True
    output:
        programs=temp(STUDY / "models/kaldi-folder.txt"),
    params:
        kaldi={"own": SETTINGS.get("kaldi"), "environment": str(KALDI_ENVIRONMENT)},
        code=code("install_kaldi"),
    log:
        log_file("install_kaldi"),
    benchmark:
        timing_file("install_kaldi")
    conda:
        ENVIRONMENT
    script:
        "../scripts/install_kaldi.py"


rule train_vosk:
    """Train a Vosk model. It is named by the audio and transcripts that it learns from."""
    input:
        utterances=shard_file("model"),
        programs=ancient(rules.install_kaldi.output.programs),
    output:
        model=directory(STUDY / "models/{recogniser}/{model}"),
    params:
        seed=SETTINGS["seed"],
        kaldi=[SETTINGS.get("kaldi") or file_digest(KALDI_ENVIRONMENT)],
        code=code("train_vosk"),
    log:
        log_file("train_vosk/{recogniser}-{model}"),
    benchmark:
        timing_file("train_vosk/{recogniser}-{model}")
    conda:
        ENVIRONMENT
    script:
        "../scripts/train_vosk.py"


rule decode:
    """Decode one shard at one beam, with word confidences."""
    input:
        shard=shard_file("shard"),
        model=trained_model,
    output:
        decoded=STUDY / "hypotheses/{recogniser}/shards/{model}-{shard}-beam-{beam}.json",
    params:
        model=model_folder,
        model_version=lambda wildcards: ready_model_version(wildcards.recogniser),
        code=code("decode"),
    log:
        log_file("decode/{recogniser}-{model}-{shard}-{beam}"),
    benchmark:
        timing_file("decode/{recogniser}-{model}-{shard}-{beam}")
    conda:
        ENVIRONMENT
    script:
        "../scripts/decode.py"


rule gather_hypotheses:
    input:
        decoded=planned(
            lambda stages, wildcards: [
                str(rules.decode.output.decoded).format(model=model, shard=shard, **wildcards)
                for model, shards in stages.plan["decoding"][wildcards.recogniser].items()
                for shard in shards
            ]
        ),
    output:
        hypotheses=STUDY / "hypotheses/{recogniser}/beam-{beam}.parquet",
        cost=STUDY / "hypotheses/{recogniser}/beam-{beam}.cost.json",
    params:
        code=code("gather_hypotheses"),
    log:
        log_file("gather_hypotheses/{recogniser}-{beam}"),
    benchmark:
        timing_file("gather_hypotheses/{recogniser}-{beam}")
    conda:
        ENVIRONMENT
    script:
        "../scripts/gather_hypotheses.py"


rule simulate_errors:
    """Corrupt the transcripts down to one word accuracy, which takes the beam's place in the file's name."""
    input:
        transcripts=CORPUS.transcripts,
    output:
        hypotheses=STUDY / "hypotheses" / SIMULATED / "beam-{beam}.parquet",
    params:
        shares={kind: SETTINGS["simulation"][kind] for kind in ("deletions", "insertions")},
        seed=SETTINGS["seed"],
        code=code("simulate_errors"),
    log:
        log_file("simulate_errors/{beam}"),
    benchmark:
        timing_file("simulate_errors/{beam}")
    conda:
        ENVIRONMENT
    script:
        "../scripts/simulate_errors.py"


rule score_words:
    """Align each beam's hypotheses with the reference transcripts."""
    input:
        transcripts=CORPUS.transcripts,
        hypotheses=planned(lambda stages, wildcards: hypothesis_files(wildcards.source, stages.beams(wildcards.source))),
    output:
        errors=STUDY / "word-errors/{source}.parquet",
    params:
        beams=planned(lambda stages, wildcards: stages.beams(wildcards.source)),
        unit=SETTINGS["accuracy_unit"],
        code=code("score_words"),
    log:
        log_file("score_words/{source}"),
    benchmark:
        timing_file("score_words/{source}")
    conda:
        ENVIRONMENT
    script:
        "../scripts/score_words.py"
