input: {x: [0, 100]}
components: {large: large.json, slow: slow.json, halve: halve.json}
system:
  - while: large
    do: [slow, halve]
expect: output <= 10 && seconds < 1
profile:
  - {x: [0, 20], weight: 3}
  - {x: [20, 100], weight: 1}
