# Copy this to .github/workflows/fencepost.yml. It expects fencepost to be a tool in
# fencepost.mod, as docs/ci.md describes.
name: fencepost

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2] # Number as many as you need. One will do for most modules.
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
      # A pull request is checked out as a merge, whose first parent is the branch that it is for.
      BASE: ${{ github.event_name == 'pull_request' && 'HEAD^1' || '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # diff and audit read the base revision.
      - uses: actions/setup-go@v5
        with:
          go-version: '1.26'
      - run: go install -mod=readonly -modfile=fencepost.mod tool
      - uses: actions/cache@v4
        with:
          path: ~/.cache/fencepost
          key: fencepost-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: fencepost-${{ matrix.shard }}-
      - name: Analyse this shard
        run: |
          mkdir "$RUNNER_TEMP/results"
          # Exit code 1 is a finding, which the report job judges. Anything else fails here.
          analyse() {
            fencepost "$@" --shard "$SHARD/$SHARDS" --json ./... \
              > "$RUNNER_TEMP/results/$1-$SHARD.json" || [ $? -eq 1 ]
          }
          analyse gen --check
          analyse check
          if [ -n "$BASE" ]; then
            analyse diff --base "$BASE"
            analyse audit --base "$BASE"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: fencepost-${{ matrix.shard }}
          path: ${{ runner.temp }}/results

  report:
    needs: shard
    # A job that is skipped counts as passed, so run even if a shard failed: merge then fails.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: '1.26'
      - run: go install -mod=readonly -modfile=fencepost.mod tool
      - uses: actions/download-artifact@v4
        with:
          pattern: fencepost-*
          merge-multiple: true
          path: results
      - run: mkdir sarif
      - name: The generated tests are up to date
        run: fencepost merge results/gen-*.json
      - name: No input makes the code panic
        if: ${{ !cancelled() }}
        run: fencepost merge --sarif sarif/check.sarif results/check-*.json
      - name: How tightly the tests pin the changed lines
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        # Add --min 100 to insist on it.
        run: fencepost merge --sarif sarif/audit.sarif results/audit-*.json
      - name: What behaves differently
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        # A change of behaviour is often meant, so it fails nothing.
        run: |
          fencepost merge --markdown --sarif sarif/diff.sarif results/diff-*.json \
            >> "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]
      # Remove this step where code scanning is not enabled.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: sarif
