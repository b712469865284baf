# Builds one group of the plan for wheels.yml, in up to three jobs. A job that reaches the time limit
# passes its cache to the next.
name: wheels-group

on:
  workflow_call:
    inputs:
      group:
        description: A group's name, from the plan
        type: string
        required: true

env:
  GROUP: ${{ inputs.group }}
  # A hosted job is killed after six hours. The last hour is reserved for the checks and for saving the cache.
  TIME_LIMIT: 5h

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
      - uses: actions/download-artifact@v8
        with:
          name: tfwheel
          path: ${{ runner.temp }}/bin
      - run: |
          chmod +x "$RUNNER_TEMP/bin/tfwheel"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"

      # GitHub can evict a cache at any time, so jobs of one run pass it as an artifact.
      - name: Restore the cache of an earlier run
        if: github.job == 'first'
        uses: actions/cache/restore@v5
        with:
          path: cache.tar.zst
          key: tfwheel-${{ inputs.group }}-${{ github.run_id }}-${{ github.run_attempt }}-${{ github.job }}
          restore-keys: tfwheel-${{ inputs.group }}-
      - name: Download the cache of the previous job
        if: github.job != 'first'
        uses: actions/download-artifact@v8
        with:
          name: cache-${{ inputs.group }}
      - name: Import the cache
        run: |
          if [ -f cache.tar.zst ]; then
            tfwheel cache import cache.tar.zst
            rm cache.tar.zst
          fi

      - name: Build
        id: build
        timeout-minutes: 330
        run: |
          status=0
          tfwheel build-matrix --matrix matrix.yaml --group "$GROUP" --time-limit "$TIME_LIMIT" > report.txt || status=$?
          { echo '```'; cat report.txt; echo '```'; } | tee -a "$GITHUB_STEP_SUMMARY"
          if [ "$status" = 75 ]; then
            echo unfinished=true >> "$GITHUB_OUTPUT"
            if [ "$GITHUB_JOB" != last ]; then exit 0; fi
            echo "::error::The last job reached the time limit. Re-run the failed jobs to resume from its cache."
          fi
          exit "$status"
      - name: Upload the wheels and the logs of failed cells
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: dist-${{ inputs.group }}
          path: dist
          overwrite: true

      - name: Export the cache
        id: export
        if: ${{ !cancelled() && steps.build.outcome != 'skipped' }}
        run: tfwheel cache export cache.tar.zst
      - name: Upload the cache for the next job
        if: ${{ !cancelled() && steps.export.outcome == 'success' && steps.build.outputs.unfinished }}
        uses: actions/upload-artifact@v7
        with:
          name: cache-${{ inputs.group }}
          path: cache.tar.zst
          compression-level: 0
          retention-days: 3
          overwrite: true
      - name: Save the cache for the next run
        if: ${{ !cancelled() && steps.export.outcome == 'success' }}
        uses: actions/cache/save@v5
        with:
          path: cache.tar.zst
          key: tfwheel-${{ inputs.group }}-${{ github.run_id }}-${{ github.run_attempt }}-${{ github.job }}

  second:
    needs: first
    if: needs.first.outputs.unfinished
    runs-on: *runner
    outputs: *outputs
    steps: *steps

  last:
    needs: second
    if: needs.second.outputs.unfinished
    runs-on: *runner
    steps: *steps
