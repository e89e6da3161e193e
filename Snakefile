# emofuse: how well emotion can be told from the voice, the recognised words and both.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/inputs.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/recognition.smk"
include: "workflow/rules/acoustic.smk"
include: "workflow/rules/embeddings.smk"
include: "workflow/rules/linguistic.smk"
include: "workflow/rules/fusion.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/model.smk"
include: "workflow/rules/demo.smk"


# Downloads, and what takes less time than a cluster's queue, stay on the submitting node.
localrules:
    all,
    read_corpus,
    install_kaldi,
    gather_hypotheses,
    import_hypotheses,
    simulate_errors,
    score_words,
    score_language_models,
    tabulate_ranking,
    tabulate_acoustic,
    tabulate_fusion,
    tabulate_cost,
    draw_figure,
    publish,
    export_recogniser,
    speak_lines,
    assemble_demo,
    rebuild_demo,


rule all:
    """The whole study. `common.smk` has loaded and checked it."""
    default_target: True
    input:
        after_planning([*rules.publish.output, rules.save_model.output.model]),
        planned(
            lambda stages, _: [STUDY / "recognisers" / name for name in stages.trained if stages.kind(name) == "vosk"]
        ),


onstart:
    take_over_study()
