# MELD with its sound (Poria, Hazarika, Majumder, Naik, Cambria and Mihalcea 2019): how good must the recogniser be to
# tell anger from the rest? It needs the extra `neural`.
name: meld
corpus:
  path: meld # the folder with its tables and clips as they are published, or a manifest
  classes:
    NEG: [anger, NEG]
    IDL: all other labels
  accept_shared_speakers: true # MELD's own splits share them, and every table says so
  skip_unreadable: true # a few of its clips are damaged or missing
language: en
folds: {count: 7} # it has six main speakers
recognisers:
  whisper-small: {whisper: openai/whisper-small}
  whisper-base: {whisper: openai/whisper-base}
  whisper-tiny: {whisper: openai/whisper-tiny}
  wav2vec2: {ctc: facebook/wav2vec2-base-960h}
  gmm: {train: gmm, adaptation: cmvn} # it gets too few words right to gain from further steps
embeddings: [openai/whisper-small]
words:
  encoder: sentence-transformers/all-mpnet-base-v2
simulation:
  when: always
  accuracies: [20, 35, 50, 70]
acoustic: {experiments: false}
robustness: false
