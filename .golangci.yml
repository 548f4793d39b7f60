version: "2"

run:
  build-tags: [profile]

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell # with no locale, so British spelling stands
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    # Imports point one way: each layer lists the layers that it may use. Tests may reach further.
    depguard:
      rules:
        inject:
          files: ["**/internal/inject/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - &inject github.com/fencepost-go/fencepost/internal/inject
        math:
          files: ["**/internal/math/**", "!$test"]
          list-mode: lax
          allow: [&math github.com/fencepost-go/fencepost/internal/math]
          deny: &others
            - pkg: github.com/fencepost-go/fencepost/internal
              desc: this layer may not import that one; see CONTRIBUTING.md
        reason:
          files: ["**/internal/reason/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
        debuglog:
          files: ["**/internal/debuglog/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
        source:
          files: ["**/internal/source/**", "!$test"]
          list-mode: lax
          allow: [*inject, *math, &reason github.com/fencepost-go/fencepost/internal/reason, &debuglog github.com/fencepost-go/fencepost/internal/debuglog, &source github.com/fencepost-go/fencepost/internal/source]
          deny: *others
        symbolic:
          files: ["**/internal/symbolic/**", "!$test"]
          list-mode: lax
          allow: [*inject, *math, *reason, *debuglog, *source, &symbolic github.com/fencepost-go/fencepost/internal/symbolic]
          deny: *others
        native:
          files: ["**/internal/native/**", "!$test"]
          list-mode: lax
          allow: [*inject, *reason, *debuglog, *source, &native github.com/fencepost-go/fencepost/internal/native]
          deny: *others
        report:
          files: ["**/internal/report/**", "!$test"]
          list-mode: lax
          allow: [*inject, *math, *reason, *debuglog, *source]
          deny: *others
        engine:
          files: ["**/internal/engine/**", "!$test"]
          list-mode: lax
          allow: [*inject, *math, *reason, *debuglog, *source, *symbolic, *native, &report github.com/fencepost-go/fencepost/internal/report, &engine github.com/fencepost-go/fencepost/internal/engine]
          deny: *others
        command:
          files: ["**/internal/command/**", "!$test"]
          list-mode: lax
          allow: [*inject, *math, *reason, *debuglog, *source, *symbolic, *native, *report, *engine, &command github.com/fencepost-go/fencepost/internal/command]
          deny: *others
        model:
          files: ["**/internal/model/**", "!$test"]
          list-mode: lax
          allow: [*inject, *math, *reason, *debuglog, *source, *symbolic, *native, &model github.com/fencepost-go/fencepost/internal/model]
          deny: *others
        render:
          files: ["**/internal/render/**", "!$test"]
          list-mode: lax
          allow: [*inject, *math, *reason, *debuglog, *source, *report, *model, &render github.com/fencepost-go/fencepost/internal/render]
          deny: *others
    errcheck:
      # Nothing useful can be done when printing a message fails.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    staticcheck:
      # The usual checks, but for QF1008: entry.Reason.Text() says more than entry.Text().
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-declaration
  exclusions:
    rules:
      # These are compiled inside users' modules, so they keep to Go 1.22.
      - path: (^|/)internal/inject/
        linters: [modernize]

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
