# The programs that train a recogniser. The workflow installs them itself, with no need of conda.
channels:
  - conda-forge
dependencies:
  - kaldi ==5.5.1172 cpu*
  - ngram ==1.3.17
