"""Gain-ratio ranking of 1,500 features on 10,000 utterances, beside Debian's Weka."""

from one_core import report, timed

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from emofuse import GainRatioSelector

random = np.random.default_rng(0)
labels = (random.random(10_000) < 1 / 3).astype(int)
features = (random.normal(size=(10_000, 1500)) + np.outer(labels, random.exponential(0.2, 1500))).round(5)
GainRatioSelector().fit(features[:50], labels[:50])  # loads the compiled code
ours, selector = timed(lambda: GainRatioSelector().fit(features, labels))

with TemporaryDirectory() as folder:
    arff = Path(folder) / "data.arff"
    header = [
        "@relation data",
        *(f"@attribute a{number} numeric" for number in range(1500)),
        "@attribute class {0,1}",
        "@data",
    ]
    np.savetxt(arff, np.column_stack([features, labels]), "%.8g", ",", header="\n".join(header), comments="")

    def weka(*arguments: str) -> str:
        command = ["java", "-Xmx4g", "-cp", "/usr/share/java/weka.jar", *arguments, str(arff)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    # One pass of the majority classifier costs Weka little beyond starting up and reading the file.
    reading, _ = timed(lambda: weka("weka.classifiers.rules.ZeroR", "-no-cv", "-v", "-t"))
    whole, printed = timed(lambda: weka("weka.attributeSelection.GainRatioAttributeEval", "-i"))

report(f"ranking, without Weka's {reading:.1f} s of reading", ours, whole - reading)
wekas = {int(column): float(ratio) for ratio, column in re.findall(r"^ *([\d.]+) +\d+ a(\d+)$", printed, re.MULTILINE)}
print(f"ratios differ by {max(abs(selector.scores_[column] - wekas[column]) for column in range(1500)):.1g} at most")
