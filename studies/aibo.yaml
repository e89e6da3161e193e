# FAU Aibo with the split and settings of Metze et al. (2009, 2010). The corpus is licensed: bring your own copy.
name: aibo
corpus:
  path: aibo # the folder with wav/, labels/ and transliteration/; Ohm trains and Mont tests
  # labels: chunk_labels_5cl_corpus.txt   # for five classes; then drop `expected_counts` and `published`
  expected_counts: # Table 1 of the 2010 paper
    train: {NEG: 3358, IDL: 6601}
    test: {NEG: 2465, IDL: 5792}
folds: {count: 10}
recognisers:
  # The papers trained on 14 hours of read German first. Name such a manifest as `background` if you have one.
  adapted: {train: gmm}
  unadapted: {train: gmm, adaptation: cmvn}
beams: [3, 4, 5, 6, 8, 10, 13]
levels: calibrated # with no copies, this is the papers' system
augmentation: {copies: 0}
acoustic:
  features: {pitch_floor: 150, pitch_ceiling: 600, formant_ceiling: 8000} # for children
  balancing: split
published:
  - {system: "salience, references", split: dev, uar: 71.2, war: 70.5, source: Metze et al. 2009, remark: &dev "Not comparable: tuned on the folds that it reports."}
  - {system: "salience, hypotheses with confidences", split: dev, uar: 71.2, war: 70.3, source: Metze et al. 2009, remark: *dev}
  - {system: acoustic, split: dev, uar: 75.3, war: 74.4, source: Metze et al. 2009, remark: &random "Not comparable: tuned on the folds that it reports, which share speakers."}
  - {system: fusion, split: dev, uar: 76.5, war: 76.2, source: Metze et al. 2009, remark: *random}
  - {system: "salience, references", split: test, uar: 67.0, war: 64.6, source: Metze et al. 2010}
  - {system: "salience, hypotheses with confidences", split: test, uar: 64.8, war: 60.6, source: Metze et al. 2009}
  - {system: acoustic, split: test, uar: 65.4, war: 72.4, source: Metze et al. 2009}
  - {system: fusion, split: test, uar: 68.1, war: 73.3, source: Metze et al. 2009}
