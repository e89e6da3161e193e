"""Corpora and stock models, from a server on this machine."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support import DEMO, ROOT, demo_manifest, serve, write_study
from test_readers import plant

from emofuse.corpus.reading import read_corpus
from emofuse.planning.corpus_plan import CorpusPlan
from emofuse.planning.store import store_corpus
from emofuse.planning.watch import corpus_version
from emofuse.recognisers.vosk.stock_models import stock_model
from emofuse.runtime.download import fetch_archive
from emofuse.runtime.errors import InputError
from emofuse.study.load import load_study

pytestmark = pytest.mark.usefixtures("own_cache")


def test_the_emodb_study_fetches_its_corpus_once(tmp_path, server):
    plant(tmp_path / "emodb", {"wav/03a01Wa.wav": None, "wav/08a01Na.wav": None})
    url, md5 = serve(server, tmp_path / "emodb")
    study = load_study([ROOT / "studies/emodb.yaml"], {"corpus": {"download": {"url": url, "checksum": f"md5:{md5}"}}})
    assert [list(read_corpus(study).labels.label) for _ in range(2)] == [["NEG", "IDL"]] * 2
    assert len(server.requests) == 1


def test_a_cut_off_or_corrupt_download_is_not_kept(server):
    url, md5 = serve(server, DEMO / "vosk")
    server.cut = True
    with pytest.raises(InputError, match="Could not download"):
        fetch_archive(url, f"md5:{md5}", "")
    server.cut = False
    with pytest.raises(InputError, match="does not match"):
        fetch_archive(url, f"md5:{'0' * 32}", "")
    assert (fetch_archive(url, f"md5:{md5}", "") / "vosk/am/final.mdl").read_bytes() == (
        DEMO / "vosk/am/final.mdl"
    ).read_bytes()


def test_parallel_jobs_fetch_a_stock_model_once_and_then_need_no_network(server, catalogue):
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(lambda _: stock_model(None, "en", catalogue), range(4)))
    assert folder.name == "vosk-model-small-en-us-0.1"
    assert (folder / "am/final.mdl").exists()
    assert stock_model(None, "en", catalogue) == folder
    assert len(server.requests) == 2
    assert stock_model(folder.name, None, catalogue) == folder


def test_a_stock_model_that_cannot_be_had_is_explained(server, catalogue):
    with pytest.raises(InputError, match=r"Did you mean 'vosk-model-small-en-us-0\.1'"):
        stock_model("vosk-model-small-en-0.1", None, catalogue)
    with pytest.raises(InputError, match="no model for the language 'xx'"):
        stock_model(None, "xx", catalogue)
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match="If this machine is offline"):
        stock_model(None, "de", catalogue)


def test_a_study_by_language_is_settled_after_its_first_download(tmp_path, catalogue):
    study = load_study([write_study(tmp_path, demo_manifest(), language="en", vosk_catalogue=catalogue)])
    (folder := tmp_path / "corpus").mkdir()
    store_corpus(study, folder, "first")
    assert CorpusPlan.read(folder / "plan.json").recognisers["stock"].final.model.path.endswith("en-us-0.1")
    assert corpus_version(folder) == "first"


@pytest.mark.parametrize(
    ("language", "model"),
    [("en", "en-us-0.22"), ("en-GB", "en-gb-0.15"), ("de_DE", "de-0.15"), ("pt-BR", "pt-0.3"), ("zh", "cn-0.22"),
     ("vi", "vn-0.4"), ("ar", "ar-0.3"), ("en-IN", "en-in-0.4"), ("uk", "uk-v3-nano")],
)  # fmt: skip
def test_a_language_gets_the_latest_of_its_own_models_on_disk(tmp_path, monkeypatch, language, model):
    names = (
        "en-us-0.4 en-us-0.22 en-us-zamia-0.5 en-in-0.4 en-gb-0.15 de-0.15 de-zamia-0.3 pt-0.3 cn-0.22 cn-0.3 vn-0.4"
    )
    for name in [*names.split(), "ar-0.3", "ar-tn-0.1-linto", "uk-v3-nano"]:
        (tmp_path / f"vosk-model-small-{name}").mkdir()
    monkeypatch.setenv("VOSK_MODEL_PATH", str(tmp_path))
    assert stock_model(None, language, "").name == f"vosk-model-small-{model}"


def test_a_region_code_gets_its_languages_model_from_the_catalogue(catalogue):
    assert stock_model(None, "en-AU", catalogue).name == "vosk-model-small-en-us-0.1"
