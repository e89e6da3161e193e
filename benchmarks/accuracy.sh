#!/usr/bin/env bash
# The studies behind docs/accuracy.md, and then each beside openSMILE. Needs the extra `neural`.
# usage: accuracy.sh [SNAKEMAKE OPTIONS]     (studies and results go to the working folder)
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
data=$(realpath "${EMOFUSE_DATA:-$root/../shared/data}")
options=("$@")

study() {
    printf '%s\n' "name: $1" 'folds: {count: 12}' "embeddings: [openai/whisper-${size:-base}]" "${@:2}" >"$1.yaml"
    python -m emofuse run "$1.yaml" "${options[@]}"
}
quick=$'acoustic: {experiments: false}\nrobustness: false'

for corpus in ravdess emodb; do
    study "$corpus-anger" "corpus: {path: '$data/$corpus'}" 'speaker_normalisation: true' "$quick"
    size=small study "$corpus-anger-small" "corpus: {path: '$data/$corpus'}" "$quick"
done
for corpus in emodb ravdess; do
    study "$corpus-all" "corpus: {path: '$data/$corpus', columns: {label: emotion}}" "$quick"
done
study emodb-to-ravdess "corpus: {path: '$data/emodb'}" "test_corpus: {path: '$data/ravdess', namesakes: true}" "$quick"
study ravdess-to-emodb "corpus: {path: '$data/ravdess'}" "test_corpus: {path: '$data/emodb', namesakes: true}" "$quick"
python "$root/benchmarks/peer_accuracy.py" results/{emodb,ravdess}-{anger,all} results/{emodb-to-ravdess,ravdess-to-emodb}
