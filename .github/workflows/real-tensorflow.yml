# Builds real TensorFlow for two Pythons with the README's command, and reports the second build's cache
# hits. A hosted job is limited to six hours, so each job passes its cache to the next.
name: real-tensorflow

on:
  workflow_dispatch:
    inputs:
      os:
        description: Distro
        default: fedora28
      pythons:
        description: Pythons, in the order to build them
        default: 3.6 2.7

permissions:
  contents: read

env:
  DISTRO: ${{ inputs.os }}
  PYTHONS: ${{ inputs.pythons }}
  COMPILE_MINUTES: 300
  DAGGER_PROGRESS: plain

defaults:
  run:
    shell: bash

jobs:
  first:
    runs-on: &runner ubuntu-24.04
    outputs: &outputs
      unfinished: ${{ steps.build.outputs.unfinished }}
    steps: &steps
      - name: Free disk space
        if: runner.environment == 'github-hosted'
        run: |
          sudo rm -rf /usr/local/lib/android /usr/local/.ghcup /usr/share/dotnet /usr/share/swift
          # On a full disk, Dagger would prune the cache before it is exported.
          mkdir -p ~/.config/dagger
          echo '{"gc": {"enabled": false}}' > ~/.config/dagger/engine.json
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: dagger/dagger-for-github@v8.4.1
        with:
          version: v0.21.12
      - if: github.job != 'first'
        uses: actions/download-artifact@v8
        with:
          name: cache
      - name: Import the cache
        if: github.job != 'first'
        run: |
          dagger call cache import --archive cache.tar.zst
          rm cache.tar.zst

      # A Dagger function has no exit status of its own, so the elapsed time distinguishes a failure from the time limit.
      - name: Build
        id: build
        timeout-minutes: 330
        run: |
          deadline=$((SECONDS + COMPILE_MINUTES * 60))
          for python in $PYTHONS; do
            left=$((deadline - SECONDS))
            if ((left > 0)) && dagger call build-wheel --os "$DISTRO" --python "$python" --time-limit "${left}s" -o "dist/$python"; then
              continue
            fi
            if ((SECONDS < deadline)); then exit 1; fi
            echo unfinished=true >> "$GITHUB_OUTPUT"
            if [ "$GITHUB_JOB" != last ]; then exit 0; fi
            echo "::error::The time limit was reached again. Re-run the failed jobs to resume."
            exit 1
          done
      - name: Get the log of the failure
        if: failure() && steps.build.outcome == 'failure'
        run: dagger call cache logs -o dist
      - name: Report the reuse
        if: ${{ !cancelled() && hashFiles('dist/**/*.whl') != '' }}
        run: |
          {
            echo '| Wheel | Minutes | Actions run | Reused | Share reused |'
            echo '|---|--:|--:|--:|--:|'
            find dist -path dist/failed -prune -o -name build_info.json -exec cat {} + | jq -rs '
              sort_by(.started)[] | .cache.actions_run as $run | .cache.actions_reused as $reused
              | "| \(.wheel.file) | \(.seconds / 60 | round) | \($run) | \($reused) | \(100 * $reused / ([$run + $reused, 1] | max) | floor)% |"'
            echo
            echo 'Each row is the job that finished that wheel. What earlier jobs compiled counts as reused.'
          } | tee -a "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist
          if-no-files-found: ignore
          overwrite: true

      - name: Export the cache
        id: export
        if: ${{ !cancelled() && steps.build.outputs.unfinished }}
        run: dagger call cache export -o cache.tar.zst
      - if: ${{ !cancelled() && steps.export.outcome == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: cache
          path: cache.tar.zst
          compression-level: 0
          retention-days: 3
          overwrite: true

  second:
    needs: first
    if: needs.first.outputs.unfinished
    runs-on: *runner
    outputs: *outputs
    steps: *steps

  third:
    needs: second
    if: needs.second.outputs.unfinished
    runs-on: *runner
    outputs: *outputs
    steps: *steps

  last:
    needs: third
    if: needs.third.outputs.unfinished
    runs-on: *runner
    steps: *steps
