# MELD's dialogue as text (Poria, Hazarika, Majumder, Naik, Cambria and Mihalcea 2019): anger against the rest.
# There is no audio, so the sweep is of simulated word errors.
name: meld-text
corpus:
  path: meld # the folder with train_sent_emo.csv and dev_sent_emo.csv; with no test table, dev is held out
  classes:
    NEG: [anger]
    IDL: [disgust, fear, joy, neutral, sadness, surprise]
  accept_shared_speakers: true # MELD's own splits share them, and every table says so
folds: {count: 10}
