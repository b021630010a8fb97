# Retrains on a schedule, and publishes what passes the gate. docs/release.md says how to set up the runner.
name: Release

on:
  # GitHub turns off a public repository's schedules after 60 days without activity. `npm run release -- --status`
  # says when a run is overdue, by scheduleDays in the release's settings.
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
    inputs:
      action:
        description: What to do
        type: choice
        options: [release, dry-run, rollback]
        default: release

permissions:
  contents: read

concurrency:
  group: release
  cancel-in-progress: false

jobs:
  release:
    # Off until the variable is set, so that a fork does not wait for a runner that it does not have.
    if: vars.RELEASE_CONFIG != ''
    runs-on: [self-hosted, linux, x64, cuda]
    timeout-minutes: 1380
    env:
      # Both lie outside the checkout, which every run cleans.
      RELEASE_CONFIG: ${{ vars.RELEASE_CONFIG }}
      KNOWING_DATA: ${{ vars.KNOWING_DATA }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Set up TensorFlow for CUDA
        if: inputs.action != 'rollback'
        run: npm run -s setup:native
      - name: Release
        shell: bash
        env:
          ACTION: ${{ inputs.action }}
          CLOUDFLARE_API_TOKEN: ${{ secrets.CLOUDFLARE_API_TOKEN }}
          CLOUDFLARE_ACCOUNT_ID: ${{ secrets.CLOUDFLARE_ACCOUNT_ID }}
        run: |
          case "$ACTION" in
            rollback) flags=(--rollback) ;;
            dry-run) flags=(--profile gpu --dry-run) ;;
            *) flags=(--profile gpu) ;;
          esac
          npm run -s release -- --config "$RELEASE_CONFIG" "${flags[@]}" | tee "$RUNNER_TEMP/release.log"
      - name: Show the report
        if: always()
        run: |
          report=$(sed -n 's/^The report is //p' "$RUNNER_TEMP/release.log" 2>/dev/null || true)
          if [ -f "$report" ]; then cat "$report" >> "$GITHUB_STEP_SUMMARY"; fi
