"""`emofuse run`: starting Snakemake on the installed workflow."""

import logging
import re
from pathlib import Path

from snakemake import cli

from emofuse.runtime.errors import InputError
from emofuse.runtime.jobs import FAILURE_MARK
from emofuse.runtime.locations import PROJECT, SNAKEFILE, study_file
from emofuse.runtime.owner import check_owner
from emofuse.study.load import load_study

# The jobs announce themselves and explain their own failures, so these would only bury that.
ROUTINE_EVENTS = {"job_info", "job_started", "job_finished", "resources_info", "run_info", "workflow_started"}
ROUTINE_LINES = re.compile(
    "Select jobs|Execute |Assuming unrestricted|Building DAG|Using shell|Conda environments|host:|DAG of jobs will"
    "|Updating checkpoint|Removing temporary|RuleException:\nCalledProcessError|Shutting down|Exiting because"
    "|Using workflow specific"
)
LAST_LOG_LINES = 8


def run_study(given: Path | None, options: list[str]) -> int:
    """Run the study with Snakemake's `options`, and print its headline scores."""
    asked = cli.get_argument_parser().parse_args(options)
    if any(target.endswith((".yaml", ".yml")) for target in asked.targets):
        raise InputError("The study comes before the options: emofuse run STUDY.yaml [OPTIONS]")
    files = [study_file(given)] if given or not asked.configfile else []
    files += map(Path, asked.configfile or ())
    try:
        overrides = cli.parse_config(asked.config)
    except ValueError as error:
        raise InputError(f"--config: {error}") from error
    study = load_study(files, overrides)
    check_owner((asked.directory or Path()) / "results" / study.name, files, study.document)
    for profile in asked.profile or ():
        options = [_with_ready_profile(option, profile) for option in options]
    # The study is named last, since a later --configfile replaces an earlier one.
    arguments = [
        "--workflow-profile",
        str(PROJECT / "workflow/profiles/default"),
        "--snakefile",
        SNAKEFILE,
    ]
    parser, parsed = cli.parse_args([*arguments, *options, "--configfile", *(str(path.resolve()) for path in files)])
    output = _Output(tidy=not (asked.dryrun or asked.verbose), on_cluster=parsed.executor not in (None, "local"))
    logging.getLogger("snakemake.logging").addFilter(output)
    if not cli.args_to_api(parsed, parser):
        return 1
    folder = (asked.directory or Path()) / "results" / study.name
    if output.completed and not (asked.dryrun or asked.targets or asked.until or asked.omit_from):
        print(f"\n{(folder / 'summary.txt').read_text(encoding='utf-8')}")
        print(f"Results are in {folder.resolve()}. Start with report.html.")
    return 0


def _with_ready_profile(option: str, profile: str) -> str:
    """`slurm` and `workflow/profiles/slurm` are found from any folder, unless the user has a profile of that name."""
    ready = PROJECT / "workflow/profiles" / profile.removeprefix("workflow/profiles/")
    if option.removeprefix("--profile=") == profile and ready.is_dir() and not cli.get_profile_dir(profile):
        return option.replace(profile, str(ready))
    return option


class _Output(logging.Filter):
    """Thins out Snakemake's messages, and notices whether it ran the study or only, say, drew its graph."""

    def __init__(self, tidy: bool, on_cluster: bool) -> None:
        super().__init__()
        self.tidy, self.on_cluster, self.completed = tidy, on_cluster, False

    def filter(self, record: logging.LogRecord) -> bool:
        event, message = getattr(record, "event", None), str(record.msg)
        self.completed |= message.startswith("Nothing to be done") or message.endswith("(Rule: all)")
        if self.tidy and event == "job_error":
            record.event, record.msg, record.args = None, _failure(record, self.on_cluster), ()
            return True
        return not (self.tidy and (event in ROUTINE_EVENTS or ROUTINE_LINES.match(message)))


def _failure(record: logging.LogRecord, on_cluster: bool) -> str:
    """A job that was killed has had no chance to say why, and one on a cluster has no terminal to say it at."""
    lines = [f"The step {getattr(record, 'rule_name', '')} failed. {getattr(record, 'rule_msg', None) or ''}".strip()]
    logs = list(filter(Path.exists, map(Path, getattr(record, "log", None) or ())))
    if logs:
        _, mark, cause = logs[0].read_text(encoding="utf-8", errors="replace").rpartition(FAILURE_MARK)
        if not mark:
            lines += cause.splitlines()[-LAST_LOG_LINES:]
        elif on_cluster:
            lines.append(mark + cause)
    return "\n".join([*lines, *(f"See {log}" for log in logs)])
