"""The `emofuse` command. Libraries load inside each command, so that `--help` answers at once."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from emofuse import __version__
from emofuse.runtime.errors import InputError
from emofuse.runtime.startup import tune_process


def main(arguments: Sequence[str] | None = None) -> int:
    tune_process()
    parser = _parser()
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # Only a first word can be the study: a later one may be the value of one of Snakemake's options.
    own = 2 if len(arguments) > 1 and (not arguments[1].startswith("-") or arguments[1] in ("-h", "--help")) else 1
    passed_on = arguments[own:] if arguments[:1] == ["run"] else []
    options = parser.parse_args(arguments[: len(arguments) - len(passed_on)])
    try:
        return options.command(options, passed_on)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError) as error:
        print(f"emofuse: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="emofuse", description="Tell emotion from the voice, the recognised words and both."
    )
    parser.add_argument("--version", action="version", version=f"emofuse {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    run = commands.add_parser(
        "run",
        help="run a study; results go to results/NAME/",
        usage="emofuse run [STUDY.yaml] [OPTIONS]",
        epilog="OPTIONS go to Snakemake: try --cores 4, --dry-run or --config 'beams=[2, 4, 8]'.",
    )
    run.add_argument(
        "study",
        nargs="?",
        type=Path,
        help="a study file, or the name of a ready one such as emodb; with none, the demo",
    )
    run.set_defaults(command=_run)

    check = commands.add_parser("check", help="show what a study and its corpus are understood to be")
    check.add_argument("study", type=Path, help="a study file, or the name of a ready one")
    check.set_defaults(command=_check)

    predict = commands.add_parser(
        "predict",
        help="apply a saved model to audio",
        epilog="Prints CSV: path,start,end,label,confidence,text,note, and p_CLASS for each class.",
    )
    predict.add_argument("model", type=Path, help="a saved model, such as results/NAME/model")
    predict.add_argument("audio", nargs="+", help="audio files, or folders of them")
    add = predict.add_argument
    add(
        "--false-alarm",
        type=float,
        metavar="PERCENT",
        help="set the target class's threshold for this false-alarm rate",
    )
    add("--one-speaker", action="store_true", help="all of the audio is of one speaker")
    add("--speakers", type=Path, metavar="TABLE", help="which files share a speaker: columns path and speaker")
    add("--transcripts", type=Path, metavar="FILE", help="for a model with no recogniser: lines of STEM WORD WORD ...")
    add("--features", type=Path, metavar="TABLE", help="for a model that uses your own features: rows by file stem")
    predict.set_defaults(command=_predict)
    return parser


def _predict(options: argparse.Namespace, _: list[str]) -> int:
    # One utterance is too small a job for several BLAS threads, which only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from emofuse.commands.predict import predict

    return predict(options)


def _run(options: argparse.Namespace, snakemake_options: list[str]) -> int:
    from emofuse.commands.run import run_study

    return run_study(options.study, snakemake_options)


def _check(options: argparse.Namespace, _: list[str]) -> int:
    from emofuse.commands.check import describe_study
    from emofuse.runtime.locations import study_file
    from emofuse.study.load import load_study

    print(describe_study(load_study([study_file(options.study)])))
    return 0
