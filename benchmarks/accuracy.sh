#!/usr/bin/env bash
# The studies behind docs/accuracy.md, each beside openSMILE. Needs the extra `neural`.
# usage: accuracy.sh [SNAKEMAKE OPTIONS]     (studies and results go to the working folder)
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
data=$(realpath "${EMOFUSE_DATA:-$root/../shared/data}")
options=("$@")

# A corpus's studies share a name, so each reuses the features and fits of the one before.
study() {
    printf '%s\n' "name: $corpus" 'folds: {count: 12}' 'acoustic: {experiments: false}' 'robustness: false' "$@" >"$corpus-accuracy.yaml"
    python -m emofuse run "$corpus-accuracy.yaml" "results/$corpus/tables/scores.csv" "${options[@]}"
    echo "$*"
    cut -d, -f1-6 "results/$corpus/tables/scores.csv"
}

for corpus in emodb ravdess; do
    study "corpus: {path: '$data/$corpus'}" 'speaker_normalisation: true'
    study "corpus: {path: '$data/$corpus'}" 'embeddings: [openai/whisper-small]'
    study "corpus: {path: '$data/$corpus'}" 'embeddings: [openai/whisper-base]'
    python "$root/benchmarks/peer_accuracy.py" "results/$corpus"
    study "corpus: {path: '$data/$corpus', columns: {label: emotion}}" 'embeddings: [openai/whisper-base]'
    python "$root/benchmarks/peer_accuracy.py" "results/$corpus"
done
