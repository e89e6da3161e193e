# The study, and its plan.

import os
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

PROJECT = Path(str(workflow.current_basedir)).parents[1]
# A checkout runs its own code, here and in every job, whichever emofuse is installed.
if (PROJECT / "src/emofuse").is_dir():
    sys.path.insert(0, str(PROJECT / "src"))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [sys.path[0], os.getenv("PYTHONPATH")])))

from emofuse.planning.corpus_plan import CorpusPlan
from emofuse.planning.plan import Plan
from emofuse.planning.watch import corpus_version
from emofuse.recognisers.pilot import BeamChoice
from emofuse.runtime import snakemake_internals as internals
from emofuse.runtime.errors import InputError
from emofuse.runtime.locations import DEMO_STUDY, cache_folder
from emofuse.runtime.runs import join_run
from emofuse.study.load import load_study, typed_study

os.environ.setdefault("MPLCONFIGDIR", str(cache_folder() / "matplotlib"))
internals.quote_interpreter()
internals.follow_every_checkpoint()


@contextmanager
def explained():
    try:
        yield
    except (InputError, OSError) as error:
        raise WorkflowError(str(error)) from None


# There is no `configfile:` directive, since Snakemake would merge the demo's settings into every study.
IS_MAIN = internals.is_main_workflow(workflow, PROJECT / "Snakefile")
with explained():
    if not IS_MAIN:
        STUDY_FILES, STUDY = [internals.main_snakefile(workflow)], load_study([], config)
    elif internals.is_cluster_job(workflow) and (RUNNING := join_run()):
        STUDY_FILES, STUDY = [], typed_study(RUNNING[-1])
    else:
        STUDY_FILES, OVERRIDES = internals.command_line_settings(workflow)
        STUDY_FILES = STUDY_FILES or [DEMO_STUDY]
        STUDY = load_study(STUDY_FILES, OVERRIDES)

RESULTS = Path("results") / STUDY.name


wildcard_constraints:
    beam=r"[\d.e-]+|inf",
    extractor=r"[0-9a-f]{16}",
    folds=r"(\d+-)?(\d+|all)",
    model=r"[0-9a-f]{16}",
    preparer=r"[0-9a-f]{16}",
    searcher=r"[0-9a-f]{16}",
    shard=r"[0-9a-f]{16}",
    source=r"[\w-]+",
    system=r"[\w.-]+",


def plan():
    """Until the corpus has been read, this makes Snakemake read it first."""
    if internals.is_cluster_job(workflow):
        return stored_plan()
    checkpoints.read_corpus.get()
    return stored_plan(waits=True)


def stored_plan(waits=False):
    file = Path(rules.read_corpus.output.plan)
    return plan_in(file, file.stat().st_mtime_ns, waits)


@cache
def plan_in(file, version, waits):
    return Plan(STUDY, CorpusPlan.read(file), BeamChoices(waits))


class BeamChoices(dict):
    """Each is read when it is asked for, so only what needs a recogniser's beams waits for its pilot."""

    def __init__(self, waits):
        self.waits = waits

    def __missing__(self, source):
        if self.waits:
            checkpoints.choose_beams.get(source=source)
        return BeamChoice.read(str(rules.choose_beams.output.choice).format(source=source))


def planned(choose):
    """An input that depends on the plan: `choose` takes the plan and the wildcards."""
    return lambda wildcards: as_text(choose(plan(), wildcards))


def as_text(files):
    """A module's `prefix` cannot be put before a Path."""
    return os.fspath(files) if isinstance(files, str | Path) else list(map(as_text, files))


def after_planning(files):
    """Snakemake then judges the jobs behind `files` by what the corpus rule changed, not by its having run.

    Every rule has an input that waits for the plan, as this does.
    """
    return planned(lambda *_: files)


def corpus_state(wildcards):
    """Looking at every file is no work for each job on a cluster."""
    return internals.is_cluster_job(workflow) or corpus_version(Path(rules.read_corpus.output.plan).parent)
