# emofuse: how well emotion can be told from the voice, the recognised words and both.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/jobs.smk"
include: "workflow/rules/inputs.smk"
include: "workflow/rules/settings.smk"
include: "workflow/rules/template.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/folder.smk"
include: "workflow/rules/recognition.smk"
include: "workflow/rules/voice.smk"
include: "workflow/rules/words.smk"
include: "workflow/rules/fusion.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/model.smk"
include: "workflow/rules/demo.smk"


rule all:
    """The whole study. `common.smk` has loaded and checked it."""
    default_target: True
    input:
        planned(study_outputs),
    localrule: True
