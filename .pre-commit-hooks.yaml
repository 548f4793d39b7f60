# Hooks for https://pre-commit.com. See docs/ci.md.
- id: fencepost-gen-check
  name: fencepost gen --check
  description: Fail if a generated row no longer holds, or a border could be pinned and is not.
  entry: fencepost gen --check
  args: [./...]
  language: golang
  files: (\.go|(^|/)go\.(mod|sum|work)|(^|/)\.fencepost\.yaml)$
  pass_filenames: false

- id: fencepost-gen
  name: fencepost gen
  description: Bring the boundary tests up to date.
  entry: fencepost gen
  args: [./...]
  language: golang
  files: (\.go|(^|/)go\.(mod|sum|work)|(^|/)\.fencepost\.yaml)$
  pass_filenames: false

- id: fencepost-check
  name: fencepost check
  description: Fail if some input makes an exported function panic or break an ensure.
  entry: fencepost check
  args: [./...]
  language: golang
  files: (\.go|(^|/)go\.(mod|sum|work)|(^|/)\.fencepost\.yaml)$
  pass_filenames: false
