"""The conda environment of the jobs, for Snakemake's `--sdm conda`."""

import json
from importlib.util import find_spec
from pathlib import Path

import yaml

from emofuse.runtime.cache import cached_folder
from emofuse.runtime.digests import digest
from emofuse.runtime.locations import PROJECT


def conda_environment() -> Path:
    """`envs/emofuse.yaml` with the pins written out, since Snakemake copies it away from the files that it names.

    It has the extra `neural` if the environment that plans the study does.
    """
    environment = yaml.safe_load((PROJECT / "envs/emofuse.yaml").read_bytes())
    files = ["requirements.txt", "neural.txt"] if find_spec("sentence_transformers") else ["requirements.txt"]
    lines = (line for name in files for line in (PROJECT / "envs" / name).read_text().splitlines())
    pins = [line for line in lines if not line.startswith("#")]
    # A job finds an installed emofuse where it finds Snakemake, but a checkout must be in its environment.
    environment["dependencies"][-1] = {"pip": [*pins, f"-e {PROJECT.as_uri()}"] if (PROJECT / "src").is_dir() else pins}

    def write(folder: Path) -> None:
        (folder / "emofuse.yaml").write_text(json.dumps(environment))

    return cached_folder(f"environments/{digest(environment)}", write) / "emofuse.yaml"
