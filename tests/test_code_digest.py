"""Which changes of code count as changes."""

import shutil

import pytest
from support import ROOT

from emofuse.runtime import code

TRAINER = "emofuse.recognisers.gmm.trainer"


def forget():
    code._code_digest.cache_clear()
    code._read_module.cache_clear()


@pytest.fixture
def digest_after(tmp_path, monkeypatch):
    """The digest of training a GMM, after one replacement in a copy of the package."""

    def digest(module="__init__.py", old="", new=""):
        package = shutil.copytree(ROOT / "src/emofuse", tmp_path / str(len(list(tmp_path.iterdir()))))
        source = (package / module).read_text()
        assert old in source
        (package / module).write_text(source.replace(old, new))
        monkeypatch.setattr(code, "PACKAGE", package)
        forget()
        return code.code_digest(ROOT / "workflow/scripts/train_recogniser.py", [TRAINER])

    yield digest
    forget()


@pytest.mark.parametrize(
    ("module", "old", "new", "counts"),
    [
        ("recognisers/kaldi/gmm.py", "Do the two belong together?", "Are they a pair?", False),
        ("recognisers/kaldi/gmm.py", "training monophones", "monophones", False),
        ("recognisers/kaldi/gmm.py", "Viterbi training", "Training", False),
        ("systems/svm/ensemble.py", "ROWS_AT_ONCE = 2_000", "ROWS_AT_ONCE = 1", False),
        ("recognisers/kaldi/gmm.py", "GAUSSIANS_PER_LEAF = 5", "GAUSSIANS_PER_LEAF = 6", True),
        ("audio/samples.py", "32768", "32767", True),
    ],
)
def test_only_logic_that_a_job_can_reach_counts(digest_after, module, old, new, counts):
    assert (digest_after(module, old, new) != digest_after()) == counts


@pytest.mark.parametrize(("library", "counts"), [("av", True), ("soxr", True), ("torch", False)])
def test_a_new_release_of_a_library_counts_where_it_is_used(digest_after, monkeypatch, library, counts):
    before, version = digest_after(), code.installed_version
    monkeypatch.setattr(code, "installed_version", lambda name: "99" if name == library else version(name))
    assert (digest_after() != before) == counts
