# PhysioNet's files. clinical_data.csv was counted and hashed. The figures for lab_data.csv are as others report them.

editions:
  1.0.0:
    rows: {clinical_data: 6388, lab_data: 928448}
    sha256:
      clinical_data.csv: 7d6edb471e5eee3fde75e417084240c97bdbf6eff41cbd61e5dace44f1585ecf
      lab_data.csv: c6e84fb397afe8182a7e6cc3aac6b34502d6ac0fadf1abf0ef643cc8bd50ea8b
