"""One study with three awkwardly named classes, imported hypotheses, simulated errors and features of its own."""

import html
import os
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from support import demo_manifest, emofuse, needs, table, write_study

from emofuse import load_model
from emofuse.report.style import drawable
from emofuse.runtime.errors import InputError

CLASSES = ["<script>document.title='ran'</script>", "=1+1", "50%_& $x$"]
SPEAKERS = {"s01": "@SUM(A1)", "s02": "<b>", "s03": "말"}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, manifest = tmp_path_factory.mktemp("report"), demo_manifest(speakers=5, each=18)
    kind = np.where(manifest.label == "NEG", 0, 1 + np.arange(len(manifest)) % 2)
    manifest = manifest.assign(label=np.array(CLASSES)[kind], speaker=manifest.speaker.replace(SPEAKERS))
    manifest[["id"]].assign(text=manifest.transcript.str.replace("robot", "로봇")).to_csv(
        folder / "heard.csv", index=False
    )
    manifest[["id"]].assign(text=manifest.transcript.str.split().str[-1]).to_csv(folder / "last.csv", index=False)
    manifest[["id", "label"]].assign(telling=kind + np.random.default_rng(0).normal(0, 0.3, len(kind))).to_csv(
        folder / "own.csv", index=False
    )
    study = write_study(
        folder,
        manifest,
        corpus={"synthetic": True},
        folds={"count": 2, "inner": 2},
        recognisers={"_인식기": {"hypotheses": "heard.csv"}, "voice": {"hypotheses": "last.csv"}},
        simulation={"when": "always", "accuracies": [50, 90]},
        acoustic={
            "feature_counts": [2, 40],
            "costs": [1],
            "gammas": [0.3],
            "degrees": [2],
            "tables": {"mine": "own.csv"},
        },
        words={"classifiers": ["dmnb-confidence"]},
        target=CLASSES[2],
        published=[
            {
                "system": "theirs",
                "split": "dev",
                "uar": 75.3,
                "war": 74.4,
                "source": "A paper",
                "remark": "Not comparable",
            }
        ],
    )
    emofuse("run", study, cwd=folder)
    return folder / "results/small"


def test_every_table_and_figure_of_the_papers_is_there(results):
    tables = "corpus recognisers ngram-orders salient-words feature-groups feature-ranking kernels fusion confusion"
    tables += " word-classifiers sweep"
    assert set(tables.split()) <= {path.stem for path in results.glob("tables/*.csv")}
    assert set(tables.split()) <= {path.stem for path in results.glob("latex/*.tex")}
    for suffix in ("pdf", "png"):
        assert {"feature-count", "sweep-dmnb-dev", "sweep-dmnb-test"} <= {
            path.stem for path in results.glob(f"figures/*.{suffix}")
        }
    assert set(table(results, "fusion").method) == {"words", "rank", "stacked", "mlp", "early"}
    assert {"mine", "linguistic", "glottal"} < set(table(results, "feature-groups").group)


def test_scores_can_be_recomputed_from_the_predictions(results):
    predictions = table(results, "predictions").groupby(["system", "split"])
    for row in table(results, "scores").itertuples():
        own = predictions.get_group((row.system, row.split))

        def uar(part):
            return 100 * metrics.recall_score(part.label, part.predicted, labels=part.label.unique(), average="macro")

        assert (row.uar, row.war) == pytest.approx((uar(own), 100 * np.mean(own.label == own.predicted)), abs=1e-3)
        assert row.macro_f1 == pytest.approx(
            100 * metrics.f1_score(own.label, own.predicted, average="macro"), abs=1e-3
        )
        if row.split == "dev":
            without_each = [uar(own[own.speaker != speaker]) for speaker in own.speaker.unique()]
            share, most = row.uar / 100, 9 / (1 / own.label.value_counts()).sum()
            quantiles = stats.t.ppf(0.975, [most - 1, 3])  # four speakers
            trials = min(most, share * (1 - share) / (3e-4 * np.var(without_each)) * (quantiles[0] / quantiles[1]) ** 2)
            right, wrong = share * trials, (1 - share) * trials
            bounds = stats.beta.ppf([0.025, 0.975], [right, right + 1], [wrong + 1, wrong])
            assert (row.uar_low, row.uar_high) == pytest.approx(100 * np.nan_to_num(bounds, nan=1), abs=1e-2)
        assert len(own) == own.id.nunique() == {"dev": 72, "test": 18}[row.split]


def test_each_recogniser_has_its_own_systems_and_its_gain_over_the_voice(results):
    scores = table(results, "scores").query("split == 'dev'").set_index("system").uar
    gains = table(results, "word-gain").query("split == 'dev'").set_index("recogniser")
    alone = table(results, "words-by-beam").query("split == 'dev'").set_index("recogniser")
    differences = table(results, "differences").query("split == 'dev'").set_index("comparison")
    for name, ending in (("_인식기", ""), ("voice", ":voice")):
        assert (alone.uar[name], gains.uar[name]) == (scores[f"words{ending}"], scores[f"stacked{ending}"])
        assert gains.gain[name] == pytest.approx(scores[f"stacked{ending}"] - scores["acoustic"], abs=1e-3)
        assert gains.gain_low[name] == differences.low[f"stacked{ending} - acoustic"]
    assert differences.difference["words:voice - words"] == pytest.approx(
        scores["words:voice"] - scores["words"], abs=1e-3
    )
    assert set(table(results, "answer").recogniser) == {"_인식기", "voice", "simulated"}


def test_every_table_says_that_the_speech_is_synthetic_and_the_errors_simulated(results):
    for path in results.glob("tables/*.csv"):
        rows = pd.read_csv(path)
        assert rows.empty or rows.note.str.contains("Synthetic speech").all(), path
        if "recogniser" in rows:
            assert list(rows.note.str.contains("Simulated")) == list(rows.recogniser == "simulated"), path


def test_a_users_own_feature_is_ranked_and_its_label_column_is_no_feature(results):
    ranking = table(results, "feature-ranking")
    assert list(ranking.feature[ranking.group == "mine"]) == ["telling"]
    assert ranking.feature[0] == "telling"
    assert "Your own features (mine) have joined the system" in (results / "report.html").read_text()


def test_with_no_recogniser_to_save_the_final_system_is_the_voice_and_asks_for_what_it_lacks(results):
    model, path = load_model(results / "model"), demo_manifest(speakers=5, each=18).path.iloc[-1]
    with pytest.raises(InputError, match="features of your own: telling"):
        model.predict(path)
    found = model.predict(path, features=pd.read_csv(results.parents[1] / "own.csv", index_col="id")[["telling"]])
    expected = table(results, "predictions").query("system == 'final' and id == 's05-18'")
    assert (model.system, found.confidence[0]) == ("acoustic", pytest.approx(expected.confidence.item(), abs=1e-3))


def test_users_text_stays_text_in_spreadsheets_and_latex(results):
    for path in results.glob("tables/*.csv"):
        cells = pd.read_csv(path, dtype=str, header=None).stack().dropna()
        assert not cells.str.match(r"[=@+]|-\D").any(), path
    assert "'=1+1" in set(table(results, "corpus").label)
    latex = (results / "latex/corpus.tex").read_text()
    assert r"50\%\_\& \$x\$" in latex
    assert r"\textless{}script\textgreater{}" in latex


def test_no_figure_has_a_missing_glyph(results):
    assert "missing from" not in (results / "logs/draw_figures.log").read_text()
    assert drawable("a\U0010fffd") == "a[U+10FFFD]"


@needs(shutil.which("chromium"), "needs Chromium")
def test_the_page_in_a_browser(results, tmp_path):
    shutil.copy(results / "report.html", tmp_path)
    options = (
        "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --dump-dom"
    )
    command = [
        "chromium",
        *options.split(),
        f"--user-data-dir={tmp_path / 'profile'}",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]
    page = subprocess.run(
        [*command, (tmp_path / "report.html").as_uri()], capture_output=True, text=True, check=True, timeout=120
    ).stdout
    assert "<title>small: emofuse report</title>" in page
    assert "<script" not in page
    assert "<b>" not in page
    for text in [*CLASSES, *SPEAKERS.values(), "Not comparable"]:
        assert f"<td>{html.escape(text, quote=False)}</td>" in page
    assert page.count('src="data:image/png') == page.count("src=") == len(list(results.glob("figures/*.png")))
    assert page.index("Findings") < page.index("<table")


def test_snakemakes_own_report(results):
    emofuse("run", "study.yaml", "--report", "own.html", cwd=results.parents[1])
    assert "scores.csv" in (results.parents[1] / "own.html").read_text()
