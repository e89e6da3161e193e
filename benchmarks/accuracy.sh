#!/usr/bin/env bash
# The studies behind docs/accuracy.md, and then each beside openSMILE. Needs the extra `neural`.
# usage: accuracy.sh [SNAKEMAKE OPTIONS]     (studies and results go to the working folder)
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
data=$(realpath "${EMOFUSE_DATA:-$root/../shared/data}")
options=("$@")

study() {
    printf '%s\n' "name: $1" 'folds: {count: 12}' 'acoustic: {experiments: false}' 'robustness: false' "${@:2}" >"$1.yaml"
    python -m emofuse run "$1.yaml" "results/$1/tables/scores.csv" "${options[@]}"
    cut -d, -f1-6 "results/$1/tables/scores.csv"
}

for corpus in emodb ravdess; do
    study "$corpus-anger" "corpus: {path: '$data/$corpus'}" 'embeddings: [openai/whisper-base]'
    study "$corpus-anger-small" "corpus: {path: '$data/$corpus'}" 'embeddings: [openai/whisper-small]'
done
python "$root/benchmarks/peer_accuracy.py" results/{emodb,ravdess}-anger
for corpus in emodb ravdess; do
    study "$corpus-normalised" "corpus: {path: '$data/$corpus'}" 'speaker_normalisation: true'
    study "$corpus-all" "corpus: {path: '$data/$corpus', columns: {label: emotion}}"
done
python "$root/benchmarks/peer_accuracy.py" results/{emodb,ravdess}-all
