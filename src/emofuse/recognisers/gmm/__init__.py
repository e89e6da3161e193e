"""The papers' GMM-HMM recogniser, trained with Kaldi."""
