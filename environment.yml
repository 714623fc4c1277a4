# conda env create -f environment.yml, from the root of the checkout. The dependencies are those of pyproject.toml.
name: predictability
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - --editable .[slurm]
