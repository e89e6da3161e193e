"""A pretrained CTC network, such as wav2vec2 or MMS, searched by Kaldi with a lexicon and an n-gram model."""
