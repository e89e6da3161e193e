# For those who prefer conda:
#   conda env create -n emofuse -f envs/emofuse.yaml && conda activate emofuse && pip install --no-deps -e .
channels:
  - conda-forge
dependencies:
  - python =3.11
  - pip
  - pip:
      - -r requirements.txt
