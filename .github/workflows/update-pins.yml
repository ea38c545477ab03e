name: Update pins

on:
  schedule:
    - cron: "41 5 * * 2"
  workflow_dispatch:

permissions: {}

concurrency: update-pins

jobs:
  # This job runs code that was published days ago, so its token can write nothing.
  probe:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci
      - name: Move the pins
        shell: bash
        run: npm run --silent pins:update | tee "$RUNNER_TEMP/report.md" "$GITHUB_STEP_SUMMARY"
      # One package's failure shows on the run, and the others are still proposed.
      - name: Collect the changes
        if: ${{ !cancelled() }}
        run: |
          npm run generate
          git add --all
          git diff --cached --no-renames > "$RUNNER_TEMP/pins.patch"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: pins
          path: |
            ${{ runner.temp }}/pins.patch
            ${{ runner.temp }}/report.md

  propose:
    needs: probe
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      actions: write
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: pins
          path: ${{ runner.temp }}/pins
      - name: Open or refresh the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: update-pins
          TITLE: Update the default pins
        run: |
          patch="$RUNNER_TEMP/pins/pins.patch" report="$RUNNER_TEMP/pins/report.md"
          [ -s "$patch" ] || exit 0
          git switch --create "$BRANCH"
          git apply --index --include=managed_npm_runtime_versions.json --include='locks/*.json' --include='docs/*.md' "$patch"
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message "$TITLE" --message "$(cat "$report")"
          git push --force origin "$BRANCH"
          if [ -n "$(gh pr list --head "$BRANCH" --json number --jq '.[].number')" ]; then
            gh pr edit "$BRANCH" --body-file "$report"
          else
            gh pr create --head "$BRANCH" --title "$TITLE" --body-file "$report"
          fi
          # A push with this token starts no workflow by itself.
          gh workflow run ci.yml --ref "$BRANCH"
