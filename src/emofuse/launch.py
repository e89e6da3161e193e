"""Starting Snakemake on the installed workflow. No other module knows of Snakemake."""

from pathlib import Path

from snakemake import cli

from emofuse.errors import InputError
from emofuse.locations import PROJECT, study_file
from emofuse.study.load import load_study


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
    # The study is named last, since a later --configfile replaces an earlier one.
    arguments = [
        "--workflow-profile",
        str(PROJECT / "workflow/profiles/default"),
        "--snakefile",
        str(PROJECT / "Snakefile"),
    ]
    parser, parsed = cli.parse_args([*arguments, *options, "--configfile", *(str(path.resolve()) for path in files)])
    if not cli.args_to_api(parsed, parser):
        return 1
    folder = (asked.directory or Path()) / "results" / study["name"]
    whole_run = not (asked.dryrun or asked.targets or asked.until or asked.omit_from)
    if whole_run and (folder / "summary.txt").exists():
        print(f"\n{(folder / 'summary.txt').read_text(encoding='utf-8')}")
        print(f"Results are in {folder.resolve()}. Start with report.html.")
    return 0
