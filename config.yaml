# The demo study, which runs when no other is named. docs/study.md lists every key.
name: demo # results go to results/demo/, under the working folder

corpus:
  # A manifest, or a corpus folder in a known layout, relative to this file.
  # This one has a `split` column; `test_speakers: [s14, s15]` is the other way to hold speakers out.
  path: resources/demo/corpus/manifest.csv
  synthetic: true # puts a warning on every table and figure

folds: {count: 10} # no speaker is on both sides of a fold

recognisers: # {} for none
  demo: {vosk: resources/demo/vosk} # a ready model; `own: {train: vosk}` would train one on the corpus

beams: [1, 2, 3, 4, 5, 6, 8, 13] # a narrow beam is quick and makes many errors
