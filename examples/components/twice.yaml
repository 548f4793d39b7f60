input: {x: [0, 100]}
components: {shape: shape.json}
system: [shape, shape]
expect: output < 90
