# RAVDESS speech (Livingstone and Russo 2018; CC BY-NC-SA 4.0): anger against the rest.
# Every emotion is spoken on the same two sentences, so the word sweep is a control, not a finding.
name: ravdess
corpus:
  # path: /your/copy/of/ravdess   # with no path, the corpus is downloaded
  download:
    url: https://zenodo.org/records/1188976/files/Audio_Speech_Actors_01-24.zip
    checksum: md5:bc696df654c87fed845eb13823edef8a
  classes:
    NEG: [anger]
    IDL: [calm, disgust, fear, happiness, neutral, sadness, surprise]
folds: {count: 24} # one actor is left out at a time
recognisers:
  own: {train: vosk}
