- id: genmanifests-check
  name: genmanifests render --check
  description: Fails when the rendered tree is out of date. Give the configs and --out DIR as args.
  entry: genmanifests render --check
  language: python
  pass_filenames: false
  always_run: true
- id: genmanifests-validate
  name: genmanifests validate
  description: Checks configs or manifests. Give their files or folders as args.
  entry: genmanifests validate
  language: python
  # A changed layer or addon affects configs that did not change.
  pass_filenames: false
  always_run: true
