# Which files a job needs, where that depends on the plan.


def per_source(pattern, sources=lambda stages: stages.sources):
    return planned(lambda stages, _: [str(pattern).format(source=source) for source in sources(stages)])


def shard_file(wildcard):
    """A shard is named by its content, so its date means nothing."""
    return ancient(planned(lambda _, wildcards: STUDY / f"corpus/shards/{wildcards[wildcard]}.json"))


def hypothesis_files(source, beams):
    if source == REFERENCE:
        return []
    return [STUDY / f"hypotheses/{source}/beam-{beam}.parquet" for beam in beams]


def widest_words(stages, source):
    return (hypothesis_files(source, stages.beams(source)) or [STUDY / "corpus/transcripts.parquet"])[-1]


def of_recogniser(choose):
    """`choose` takes the recogniser's settings and its part of the plan."""
    return planned(
        lambda stages, w: choose(SETTINGS["recognisers"][w.recogniser], stages.plan["recognisers"][w.recogniser])
    )


def model_folder(recogniser, model):
    """Where a trained model is. A ready one is no input, since it is named by its files' content."""
    planned_part = stages().plan["recognisers"][recogniser]
    return [] if planned_part["folder"] else [STUDY / f"models/{planned_part['kind']}/{model}"]


def ready_model(wildcards, input):
    """Snakemake does not track a parameter that takes `input`, so moving a model decodes nothing."""
    return stages().plan["recognisers"][wildcards.recogniser]["folder"]


def background_model(wildcards):
    for planned_part in stages().plan["recognisers"].values():
        if wildcards.model in planned_part["models"] and planned_part["background"]:
            return [STUDY / f"models/gmm/{planned_part['background']}"]
    return []


def decoded_shards(wildcards):
    kind = stages().kind(wildcards.recogniser)
    folder = STUDY / f"hypotheses/{wildcards.recogniser}/shards"
    if kind in ("imported", "gmm"):
        return [folder / ("imported.json" if kind == "imported" else f"gmm-beam-{wildcards.beam}.json")]
    return per_decoding(f"{folder}/{kind}-{{model}}-{{shard}}-beam-{{beam}}.json")(wildcards)


def per_decoding(pattern):
    """A file for each shard that the recogniser decodes. The pattern may name the shard's model, and any setting."""

    def files(stages, wildcards):
        models = stages.plan["recognisers"][wildcards.recogniser]["models"]
        named = SETTINGS["recognisers"][wildcards.recogniser] | dict(wildcards.items())
        return [str(pattern).format(**named, model=model, shard=shard) for model in models for shard in models[model]]

    return planned(files)


def per_batch(pattern):
    return planned(lambda stages, _: expand(pattern, folds=stages.fold_batches, system="acoustic"))


def early_fusion_files(stages, sources):
    fused = [source for source in sources if source in stages.early_fusion_sources]
    return expand(rules.fuse_early.output.scores, source=fused, folds=stages.fold_batches)


def voice_files(stages, ending):
    """The scores or the choices of every system that listens to the voice."""
    systems = Systems(stages)
    return [
        STUDY / f"scores/{name}/{part}{ending}.parquet"
        for name in systems.voice + systems.normalised
        for part in ([f"fold-{batch}" for batch in stages.fold_batches] if name.startswith("acoustic") else ["folds"])
    ]


def embedding_shards(stages, systems):
    digests = {
        stages.plan["pretrained"][Systems(stages).embeddings[name.removesuffix(NORMALISED)]]["digest"]
        for name in systems
    }
    return [
        STUDY / f"features/embeddings/{digest}/{shard}.npz"
        for digest in sorted(digests)
        for shard in stages.plan["shards"]
    ]


def sentence_files(stages, sources, widest_only=False):
    if "encoder" not in SETTINGS["words"]:
        return []
    folder = STUDY / "features/sentences" / stages.plan["pretrained"][SETTINGS["words"]["encoder"]]["digest"]
    return [
        folder / f"{source}/beam-{beam}.npz"
        for source in sources
        for beam in stages.beams(source)[-1 if widest_only else 0 :]
    ]


def pretrained_folder(wildcards, input):
    """Like `ready_model`, this is not tracked."""
    return next(each["folder"] for each in stages().plan["pretrained"].values() if each["digest"] == wildcards.model)


def if_final_has(kind, choose):
    """Inputs that the saved model needs only if its system has a part of this kind."""

    def files(stages, _):
        parts = [name for name in Systems(stages).final_parts if name.startswith(kind)]
        return choose(stages, parts) if parts else []

    return planned(files)


def final_recogniser(stages, name):
    return model_folder(name, stages.plan["recognisers"][name]["final"]) if name in stages.trained else []
