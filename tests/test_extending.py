"""The manual's examples of building on emofuse, as they are printed."""

import re
import shutil
import subprocess
import sys

import yaml
from support import ROOT, all_tables, assert_agrees, demo_manifest, emofuse, printed, table, write_study

MANIFEST = demo_manifest(speakers=5, each=10).drop(columns="transcript")
FOLDS = {"count": 2, "inner": 2}


def code_blocks(page):
    return re.findall(r"^```\w+\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def insert(path, before, text):
    assert path.read_text().count(before) == 1
    path.write_text(path.read_text().replace(before, text + before))


def test_a_system_from_one_module_one_registry_line_and_one_schema_entry(tmp_path, monkeypatch):
    module, line, entry, study = code_blocks("extending.md")
    ignored = shutil.ignore_patterns(".*", "results", "resources", "tests")
    checkout = shutil.copytree(ROOT, tmp_path / "checkout", symlinks=True, ignore=ignored)
    (checkout / "src/emofuse/systems/ltas.py").write_text(module)
    insert(checkout / "src/emofuse/systems/registry.py", '    "table": ', line)
    insert(checkout / "workflow/schemas/study.schema.yaml", "        scores:\n", entry)
    monkeypatch.setenv("PYTHONPATH", str(checkout / "src"))
    study = write_study(tmp_path, MANIFEST, folds=FOLDS, **yaml.safe_load(study))
    emofuse("run", study, "results/small/model", "results/small/tables/scores.csv", cwd=tmp_path)

    results = tmp_path / "results/small"
    assert set(table(results, "choices").query("system == 'spectrum'").features) == {24}
    found = printed(emofuse("predict", results / "model", *MANIFEST.path[MANIFEST.split == "test"]))
    assert_agrees(found, table(results, "predictions").query("system == 'stacked' and split == 'test'"))


def test_the_workflow_as_a_module_of_another(tmp_path):
    (snakefile,) = (block for block in code_blocks("results.md") if "module emofuse" in block)
    (tmp_path / "Snakefile").write_text(snakefile.replace("    config:", '    prefix: "mine"\n    config:'))
    study = write_study(
        tmp_path,
        MANIFEST.drop(columns="path").assign(transcript=MANIFEST.label),
        name="calls",
        folds=FOLDS,
        simulation={"when": "never"},
    )
    (tmp_path / "config.yaml").write_text(yaml.safe_dump({"study": yaml.safe_load(study.read_text())}))

    def snakemake():
        command = [sys.executable, "-m", "snakemake", "--cores", "2"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stderr

    assert "Rule: emofuse_save_model" in snakemake()
    assert "Nothing to be done" in snakemake()
    (tmp_path / "alone").mkdir()
    emofuse("run", study, "results/calls/tables/scores.csv", cwd=tmp_path / "alone")
    assert all_tables(tmp_path / "alone/results/calls").items() < all_tables(tmp_path / "mine/results/calls").items()
