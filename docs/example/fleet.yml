# One fleet of coding agents on several GitHub runners. Copy this file to .github/workflows/.
# The manual's page "Many machines" says what to set up first.
name: Fleet

on:
  workflow_dispatch:
  schedule:
    - cron: "17 22 * * 1-5"

permissions:
  contents: write

# A second start waits for the first, so the budgets never overlap.
concurrency: fleet

defaults:
  run:
    shell: bash

jobs:
  machine:
    runs-on: ubuntu-latest
    strategy:
      # An item that fails on one machine must not cancel the others.
      fail-fast: false
      matrix:
        machine: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
        with:
          # Merging work and judging a plan's age both need the history.
          fetch-depth: 0

      - name: Install git pull-work
        env:
          URL: ${{ vars.PULL_WORK_URL }}
          SHA256: ${{ vars.PULL_WORK_SHA256 }}
        run: |
          mkdir -p "$RUNNER_TEMP/bin"
          cd "$RUNNER_TEMP/bin"
          curl -fsSL -o git-pull-work "${URL:?set the repository variable PULL_WORK_URL}"
          echo "${SHA256:?set the repository variable PULL_WORK_SHA256}  git-pull-work" | sha256sum --check
          chmod +x git-pull-work
          echo "$PWD" >> "$GITHUB_PATH"

      # Also install here whatever your project's check needs.
      - name: Install the agent
        run: npm install --global @anthropic-ai/claude-code

      - name: Name the author of the commits
        run: |
          git config --global user.name "Fleet"
          git config --global user.email "fleet@example.invalid"

      # The budget is for one machine, so three machines spend up to $60.
      # With exec, a cancellation's signal reaches the run and not only the shell.
      - name: Work
        timeout-minutes: 330
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: exec git pull-work run --agent claude --jobs 2 --land --push --max-cost 20 --until 4h --timeout 1h

      # A run does this by itself, unless it is killed first. With the key set, work that contains the key is kept back.
      - name: Push the work that has not landed
        if: always()
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: git pull-work sync --push

      - name: Show this machine's report
        if: always()
        run: git pull-work report | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"

      - name: Keep this machine's logs
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: logs-${{ matrix.machine }}
          path: .git/kiwi/logs
          include-hidden-files: true
