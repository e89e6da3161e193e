"""Vosk's own models, by name or by language."""

import json
import os
import re
from pathlib import Path
from urllib.request import urlopen

from emofuse.runtime.cache import cached_folder
from emofuse.runtime.digests import digest
from emofuse.runtime.download import fetch_archive
from emofuse.runtime.errors import InputError, suggestion

ADVICE = "If this machine is offline, unpack the model by hand and give its folder as `vosk: FOLDER`."
TIMEOUT_SECONDS = 20
VOSK_CODES = {"en": "en-us", "zh": "cn", "vi": "vn", "kk": "kz", "tl": "tl-ph", "el": "el-gr", "ua": "uk"}
REGIONAL_MODELS = ("en-in", "en-gb", "ar-tn")


def stock_model(name: str | None, language: str | None, catalogue_url: str) -> Path:
    """The model's folder. One that Vosk itself has fetched is used; any other is downloaded once."""
    language = (language or "").lower().replace("_", "-")
    homes = filter(None, [os.getenv("VOSK_MODEL_PATH"), Path.home() / ".cache/vosk"])
    on_disk = [folder for home in homes for folder in Path(home).glob("vosk-model*/")]
    # Only a version may follow the code: `en-in`, `en-us-zamia` and `ar-tn` are other models.
    wanted = re.escape(name) if name else rf"vosk-model-small-{re.escape(_codes(language)[0])}-(v\d.*|[\d.]+)"
    if fitting := [folder for folder in on_disk if re.fullmatch(wanted, folder.name)]:
        return max(fitting, key=lambda folder: [int(number) for number in re.findall(r"\d+", folder.name)])

    def choose(folder: Path) -> None:
        (folder / "entry.json").write_text(json.dumps(_entry(_catalogue(catalogue_url), name, language)))

    # The choice is kept, so that a study neither needs the network again nor changes its model unasked.
    entry = json.loads(
        (cached_folder(f"vosk/{digest([catalogue_url, name, language])}", choose) / "entry.json").read_bytes()
    )
    return fetch_archive(entry["url"], f"md5:{entry['md5']}", ADVICE) / entry["name"]


def _catalogue(url: str) -> list[dict[str, str]]:
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            return json.load(response)
    except (OSError, ValueError) as error:
        raise InputError(f"Could not get the list of Vosk models from {url}: {error}\n{ADVICE}") from error


def _entry(catalogue: list[dict[str, str]], name: str | None, language: str) -> dict[str, str]:
    if name:
        by_name = {entry["name"]: entry for entry in catalogue}
        if name not in by_name:
            raise InputError(
                f"Vosk has no model named {name}, and there is no such folder. {suggestion(name, by_name)}"
            )
        return by_name[name]
    current = [entry for entry in catalogue if entry["obsolete"] == "false" and entry["type"] in ("small", "big")]
    small_first = sorted(current, key=lambda entry: entry["type"] != "small")
    by_language = {"uk" if entry["lang"] == "ua" else entry["lang"]: entry for entry in reversed(small_first)}
    if found := next(filter(None, map(by_language.get, [language, *_codes(language)])), None):
        return found
    raise InputError(f"Vosk has no model for the language '{language}'. {suggestion(language, by_language)}")


def _codes(language: str) -> list[str]:
    """Vosk's codes for a language, the most exact first. `de-DE` and `pt-BR` have only their language's."""
    base = language.partition("-")[0]
    own = VOSK_CODES.get(base, base)
    return [language, own] if language in REGIONAL_MODELS else [own]
