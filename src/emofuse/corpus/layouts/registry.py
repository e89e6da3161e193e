"""Finding the corpus that a study names, and the reader that fits it."""

from pathlib import Path

from emofuse.corpus.layouts.aibo import read_aibo
from emofuse.corpus.layouts.audformat_db import read_audformat
from emofuse.corpus.layouts.crema_d import read_crema_d
from emofuse.corpus.layouts.emodb import read_emodb
from emofuse.corpus.layouts.iemocap import read_iemocap
from emofuse.corpus.layouts.kaldi_data import read_kaldi_data
from emofuse.corpus.layouts.meld import read_meld
from emofuse.corpus.layouts.ravdess import read_ravdess
from emofuse.corpus.listing import MOST_UTTERANCES, Listing
from emofuse.corpus.manifest import read_manifest
from emofuse.corpus.text_files import read_keyed_lines
from emofuse.runtime.download import fetch_archive
from emofuse.runtime.errors import InputError, listing
from emofuse.study.settings import CorpusSettings, Download

# EmoDB is distributed as an audformat database too, but its own reader knows the true sentences.
FOLDER_READERS = {
    "EmoDB": read_emodb,
    "RAVDESS": read_ravdess,
    "CREMA-D": read_crema_d,
    "FAU Aibo": read_aibo,
    "IEMOCAP": read_iemocap,
    "MELD": read_meld,
    "Kaldi data": read_kaldi_data,
    "audformat": read_audformat,
}
MANIFEST_NAME = "manifest.csv"


def list_corpus(settings: CorpusSettings) -> Listing:
    """Read what a study's `corpus` section points at. In a folder, a manifest comes first."""
    path = _downloaded(settings.download) if settings.download and not settings.path else Path(str(settings.path))
    if not path.exists():
        raise InputError(f"{path}: the corpus is not there. `corpus.path` is relative to the study file.")
    manifest = path / MANIFEST_NAME if path.is_dir() else path
    if manifest.exists():
        found = read_manifest(manifest, settings.columns, encoding=settings.encoding)
    else:
        found = _read_folder(path, settings)
    if len(found.entries) > MOST_UTTERANCES:
        raise InputError(f"{path}: a corpus may have {MOST_UTTERANCES:,} utterances at most.")
    if settings.transcripts:
        _add_transcripts(found, Path(settings.transcripts), settings.encoding)
    return found


def _read_folder(folder: Path, settings: CorpusSettings) -> Listing:
    for reader in FOLDER_READERS.values():
        if found := reader(folder, settings):
            found.sources.insert(0, folder)
            return found
    raise InputError(
        f"{folder}: this folder has no {MANIFEST_NAME}, and none of the layouts {listing(FOLDER_READERS)}."
    )


def _add_transcripts(found: Listing, path: Path, encoding: str | None) -> None:
    texts = read_keyed_lines(path, found.problems, encoding)
    found.sources.append(path)
    if unknown := sorted(texts.keys() - {entry.id for entry in found.entries}):
        found.problems.append(f"{texts[unknown[0]][0]}: {len(unknown)} ids are not in the corpus: {listing(unknown)}.")
    for entry in found.entries:
        entry.transcript = texts[entry.id][1] if entry.id in texts else entry.transcript


def _downloaded(download: Download) -> Path:
    advice = "Run again to retry, or unpack the corpus yourself and give its folder as `corpus.path`."
    return fetch_archive(download.url, download.checksum.lower(), advice) / download.folder
