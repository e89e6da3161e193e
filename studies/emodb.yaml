# Berlin EmoDB (Burkhardt, Paeschke, Rolfes, Sendlmeier and Weiss 2005): anger against the rest.
# Every emotion is spoken on the same ten sentences, so the word sweep is a control, not a finding.
name: emodb
corpus:
  # path: /your/copy/of/emodb   # with no path, the corpus is downloaded
  download:
    url: https://zenodo.org/records/7447302/files/emodb.zip
    checksum: md5:9d21362dbc5676ef3ab4745d83ced0db
    folder: emodb
  classes:
    NEG: [anger]
    IDL: [boredom, disgust, fear, happiness, neutral, sadness]
folds: {count: 10} # ten speakers, so one is left out at a time
recognisers:
  own: {train: vosk}
