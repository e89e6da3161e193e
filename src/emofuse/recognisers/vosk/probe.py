"""Loading a Vosk model in a process of its own, which a damaged model may abort."""

import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from emofuse.runtime.errors import InputError


def unknown_words(folder: Path, words: Iterable[str]) -> set[str]:
    """Those of the normalised `words` that the model cannot give."""
    command = [sys.executable, "-P", "-m", __name__, str(folder)]
    done = subprocess.run(
        command, input=json.dumps(list(words)), capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        causes = [line for line in done.stderr.splitlines() if line.startswith(("ERROR", "FATAL", "ASSERT"))]
        cause = "\n".join(causes[:3] or done.stderr.splitlines()[-1:]) or f"It crashed with status {done.returncode}."
        raise InputError(f"{folder}: Vosk cannot load this model, which may be damaged or incomplete.\n{cause}")
    return set(json.loads(done.stdout))


if __name__ == "__main__":
    import vosk

    vosk.SetLogLevel(-1)
    model = vosk.Model(sys.argv[1])
    vosk.KaldiRecognizer(model, 16_000)
    spellings = (str, str.upper, str.capitalize)
    print(
        json.dumps(
            [
                word
                for word in json.load(sys.stdin)
                if all(model.vosk_model_find_word(case(word)) < 0 for case in spellings)
            ]
        )
    )
