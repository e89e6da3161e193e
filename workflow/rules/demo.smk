# Rebuilding the demo's corpus and recogniser: `snakemake rebuild_demo`. No study depends on these rules.

from emofuse.demo.speakers import RECOGNISER_SPEAKERS, STUDY_SPEAKERS

DEMO_BUILD = RESULTS / "build"
SPOKEN = DEMO_BUILD / "spoken/{speaker}"


use rule job as speak_lines with:
    output:
        lines=directory(SPOKEN),
    log:
        log_file("speak_lines/{speaker}"),
    benchmark:
        timing_file("speak_lines/{speaker}")
    localrule: True
    resources:
        **asks_for(Needs(1000, 5)),
    params:
        **runs("speak_lines"),


use rule job as assemble_demo with:
    input:
        study=expand(SPOKEN, speaker=STUDY_SPEAKERS),
        recogniser=expand(SPOKEN, speaker=RECOGNISER_SPEAKERS),
    output:
        corpus=directory(DEMO_BUILD / "corpus"),
        recogniser_corpus=directory(DEMO_BUILD / "recogniser-corpus"),
        utterances=DEMO_BUILD / "recogniser-corpus.json",
    log:
        log_file("assemble_demo"),
    benchmark:
        timing_file("assemble_demo")
    localrule: True
    params:
        **runs("assemble_demo"),


use rule job as train_demo_model with:
    input:
        training=DEMO_BUILD / "recogniser-corpus.json",
        kaldi=ancient(KALDI),
    output:
        model=directory(DEMO_BUILD / "vosk"),
    log:
        log_file("train_demo_model"),
    benchmark:
        timing_file("train_demo_model")
    resources:
        **asks_for(Needs(800, 5)),
    params:
        **runs("train_demo_model", kaldi=Kaldi.of(STUDY.kaldi), seed=STUDY.seed),


# Put both in `resources/demo/`. They are not outputs, or running the demo would rebuild them.
use rule job as rebuild_demo with:
    input:
        corpus=DEMO_BUILD / "corpus",
        vosk=DEMO_BUILD / "vosk",
    log:
        log_file("rebuild_demo"),
    benchmark:
        timing_file("rebuild_demo")
    localrule: True
    params:
        **runs("rebuild_demo", folder=str(PROJECT / "resources/demo")),
