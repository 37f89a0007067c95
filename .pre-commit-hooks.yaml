- id: wjson
  name: wjson
  description: Stops a commit that leaves a partner file behind
  language: node
  entry: wjson check --staged
  # The staged change is judged as a whole, once, deletions included.
  pass_filenames: false
  always_run: true
  # A warning passes, and pre-commit would hide it.
  verbose: true
