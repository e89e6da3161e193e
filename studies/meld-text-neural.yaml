# As meld-text.yaml, with a sentence encoder as a further word classifier. It needs the extra `neural`.
name: meld-text-neural
corpus:
  path: meld
  classes:
    NEG: [anger]
    IDL: [disgust, fear, joy, neutral, sadness, surprise]
  accept_shared_speakers: true
folds: {count: 10}
words:
  encoder: sentence-transformers/all-mpnet-base-v2
simulation:
  accuracies: [50, 75] # few, since each one encodes every sentence again
