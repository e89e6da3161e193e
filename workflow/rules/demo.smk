# Rebuilding the demo's corpus and recogniser: `snakemake rebuild_demo`. No study depends on these rules.

from emofuse.demo.speakers import RECOGNISER_SPEAKERS, STUDY_SPEAKERS

DEMO_BUILD = STUDY / "build"


rule speak_lines:
    output:
        lines=directory(DEMO_BUILD / "spoken/{speaker}"),
    log:
        log_file("speak_lines/{speaker}"),
    benchmark:
        timing_file("speak_lines/{speaker}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        code=code("speak_lines"),
    script:
        "../scripts/speak_lines.py"


rule assemble_demo:
    input:
        study=expand(rules.speak_lines.output.lines, speaker=STUDY_SPEAKERS),
        recogniser=expand(rules.speak_lines.output.lines, speaker=RECOGNISER_SPEAKERS),
    output:
        corpus=directory(DEMO_BUILD / "corpus"),
        recogniser_corpus=directory(DEMO_BUILD / "recogniser-corpus"),
        utterances=DEMO_BUILD / "recogniser-corpus.json",
    log:
        log_file("assemble_demo"),
    benchmark:
        timing_file("assemble_demo")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        code=code("assemble_demo"),
    script:
        "../scripts/assemble_demo.py"


use rule train_vosk as train_demo_model with:
    input:
        training=rules.assemble_demo.output.utterances,
        programs=KALDI,
    output:
        model=directory(DEMO_BUILD / "vosk"),
    log:
        log_file("train_demo_model"),
    benchmark:
        timing_file("train_demo_model")


rule rebuild_demo:
    """Put both in `resources/demo/`. They are not outputs, or running the demo would rebuild them."""
    input:
        corpus=rules.assemble_demo.output.corpus,
        vosk=rules.train_demo_model.output.model,
    log:
        log_file("rebuild_demo"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        target={"folder": str(PROJECT / "resources/demo")},
    script:
        "../scripts/rebuild_demo.py"
