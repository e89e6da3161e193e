# Training recognisers with Kaldi.

KALDI_ENVIRONMENT = PROJECT / "envs/kaldi.yaml"
KALDI_VERSION = {"kaldi": SETTINGS.get("kaldi") or file_digest(KALDI_ENVIRONMENT)}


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


rule score_language_models:
    input:
        audio=CORPUS.audio,
        transcripts=CORPUS.transcripts,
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
