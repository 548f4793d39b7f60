# A front end sends each input to an editor, or answers it itself.
input: {x: [-100, 100]}
components: {front: front.json, compress: compress.json, editor: editor.json, abs: abs.json}
system:
  - if: front
    then: [compress, editor]
    else: [abs]
expect: output <= 100
