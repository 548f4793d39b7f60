# Hooks for https://pre-commit.com. See docs/ci.md.
- id: fencepost-gen-check
  name: fencepost gen --check
  description: Fail if a generated test fails or is disabled, or a border could be pinned and is not.
  entry: .hooks/run gen-check
  args: [./...]
  language: script
  files: (\.go|(^|/)go\.(mod|sum|work)|(^|/)\.fencepost\.yaml)$
  pass_filenames: false

- id: fencepost-gen
  name: fencepost gen
  description: Bring the boundary tests up to date.
  entry: .hooks/run gen
  args: [./...]
  language: script
  files: (\.go|(^|/)go\.(mod|sum|work)|(^|/)\.fencepost\.yaml)$
  pass_filenames: false

- id: fencepost-check
  name: fencepost check
  description: Fail if some input makes an exported function panic or break an ensure.
  entry: .hooks/run check
  args: [./...]
  language: script
  files: (\.go|(^|/)go\.(mod|sum|work)|(^|/)\.fencepost\.yaml)$
  pass_filenames: false
