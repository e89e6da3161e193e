# What each adaptation step of the papers' recogniser does to WA: see tables/recognisers.csv.
name: adaptation
corpus: {path: ../resources/demo/corpus/manifest.csv, synthetic: true}
beams: [13]
augmentation: {copies: 0}
robustness: false
acoustic: {experiments: false}
words: {classifiers: [salience]}
recognisers:
  fmllr: {train: gmm, folds: 2}
  vtln: {train: gmm, folds: 2, adaptation: vtln}
  cmvn: {train: gmm, folds: 2, adaptation: cmvn}
  none: {train: gmm, folds: 2, adaptation: none}
  clustered: {train: gmm, folds: 2, speakers: clustered}
