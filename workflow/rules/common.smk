# The study, and the few helpers that every stage's rules use.

import json
import os
import shlex
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

PROJECT = Path(workflow.basedir)
# A checkout runs its own code, here and in every job, whichever emofuse is installed.
if (PROJECT / "src/emofuse").is_dir():
    sys.path.insert(0, str(PROJECT / "src"))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [sys.path[0], os.getenv("PYTHONPATH")])))
# Snakemake puts the interpreter's path into shell commands unquoted.
sys.executable = shlex.quote(sys.executable)

from emofuse.corpus.watch import corpus_version
from emofuse.digests import code_digest, file_digest
from emofuse.errors import InputError
from emofuse.locations import DEMO_STUDY, PACKAGE, cache_folder
from emofuse.report.catalogue import TABLES, figure_names, table_names, tables_of_figure
from emofuse.runs import join_run
from emofuse.runtime.owner import check_owner
from emofuse.runtime.snakemake_internals import keep_provenance_with, redirect_targets
from emofuse.study.load import load_study
from emofuse.study.stages import REFERENCE, SIMULATED, Stages, planning_settings
from emofuse.study.systems import NORMALISED, Systems

os.environ.setdefault("MPLCONFIGDIR", str(cache_folder() / "matplotlib"))


@contextmanager
def explained():
    try:
        yield
    except (InputError, OSError) as error:
        raise WorkflowError(str(error)) from None


# There is no `configfile:` directive, since Snakemake would merge the demo's settings into every study.
with explained():
    SETTINGS = (workflow.remote_exec and join_run()) or load_study(
        workflow.overwrite_configfiles or [DEMO_STUDY], workflow.config_settings.config
    )

STUDY = Path("results") / SETTINGS["name"]
ENVIRONMENT = str(PROJECT / "envs/emofuse.yaml")
STUDY_FILES = [Path(file) for file in workflow.overwrite_configfiles or [DEMO_STUDY]]
if not workflow.remote_exec:
    with explained():
        check_owner(STUDY, STUDY_FILES, SETTINGS)
# These folders may hold the user's own files too, so no rule has one as its output.
keep_provenance_with(
    STUDY, {"save_model": "model", "publish": "latex", "export_recogniser": "recognisers/{recogniser}"}
)
redirect_targets(
    workflow,
    {STUDY / "model": STUDY / "model/model.json", STUDY / "latex": STUDY / "report.html"}
    | {STUDY / f"recognisers/{name}": STUDY / f"recognisers/{name}/am/final.mdl" for name in SETTINGS["recognisers"]},
)


wildcard_constraints:
    adaptation="[a-z]+",
    beam=r"[\d.e-]+|inf",
    folds=r"(\d+-)?(\d+|all)",
    model=r"[0-9a-f]{16}",
    recogniser=rf"(?!{SIMULATED}/)[\w-]+",
    shard=r"[0-9a-f]{16}",
    source=r"[\w-]+",
    speakers="[a-z]+",


def code(script):
    return code_digest(PROJECT / f"workflow/scripts/{script}.py")


def log_file(name):
    return STUDY / f"logs/{name}.log"


def timing_file(name):
    return STUDY / f"timings/{name}.tsv"


def table(name):
    """CPU times differ from run to run, so they are kept apart from the tables, which do not."""
    return STUDY / ("tables" if name in TABLES else "timings") / f"{name}.csv"


def tables(*names):
    return {name.replace("-", "_"): report(table(name), category=TABLES[name].section) for name in names}


def stages():
    """What the study runs. Until the corpus has been read, this makes Snakemake read it first."""
    if not workflow.remote_exec:  # a cluster's job has no checkpoint in its graph
        checkpoints.read_corpus.get()
    return stored_stages()


def stored_stages():
    """None in a dry run on a new corpus."""
    plan = Path(rules.read_corpus.output.plan)
    return stages_of(plan, plan.stat().st_mtime_ns) if plan.exists() else None


@cache
def stages_of(plan, version):
    return Stages(SETTINGS, json.loads(plan.read_bytes()))


def after_planning(files):
    """Snakemake then judges the jobs behind `files` by what the corpus rule changed, not by its having run.

    A rule with a parameter that depends on the plan needs an input that does, such as this.
    """
    return lambda wildcards: stages() and files


def planned(choose):
    """An input or parameter that depends on the plan: `choose` takes the stages and the wildcards."""
    return lambda wildcards: choose(stages(), wildcards)
