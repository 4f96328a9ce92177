# Fails a pull request that makes a skill worse. Save it as .github/workflows/skill-tests.yml, and set:
# - the secret ANTHROPIC_API_KEY;
# - the variable SKILL_HEALTH_SOURCE to the git URL that you got skill-health from (it is not on npm);
# - the variable SKILL_HEALTH_COMMIT to the commit of it that you want to run.
name: Skill tests

on:
  pull_request:
    paths: ["**/skills/**"]

permissions:
  contents: read

concurrency:
  group: skill-tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    # A fork's pull request gets no secrets, and its tasks could run any command.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false

      - name: Install Claude Code and skill-health
        env:
          SOURCE: ${{ vars.SKILL_HEALTH_SOURCE }}
          COMMIT: ${{ vars.SKILL_HEALTH_COMMIT }}
        run: |
          npm install --global @anthropic-ai/claude-code
          git clone --quiet "${SOURCE:?Set the variable SKILL_HEALTH_SOURCE}" "$RUNNER_TEMP/skill-health"
          cd "$RUNNER_TEMP/skill-health"
          git checkout --quiet "${COMMIT:?Set the variable SKILL_HEALTH_COMMIT}"
          npm ci
          npm install --global "./$(npm pack --silent)"

      - name: Restore finished trials
        uses: actions/cache/restore@v4
        with:
          path: ~/.claude/skill-health
          key: skill-trials-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: skill-trials-

      - name: Test the skills that changed
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          BASE: origin/${{ github.base_ref }}
        run: |
          status=0
          tested=0
          while IFS= read -r -d '' file; do
            folder=$(dirname "$file")
            if git diff --quiet "$BASE" HEAD -- ":(literal)$folder"; then continue; fi
            if ! grep -qs '^tasks:' "$folder"/assertions.y*ml; then
              echo "\`$folder\` changed, but has no tasks, so it was not tested." | tee -a "$GITHUB_STEP_SUMMARY"
              continue
            fi
            tested=1
            skill-health test "./$folder" --against "$BASE" --strict --model sonnet --budget 10 --yes \
              --summary "$GITHUB_STEP_SUMMARY" </dev/null || status=1
          done < <(git ls-files -z -- ':(glob)**/SKILL.md')
          if [ "$tested" = 0 ]; then echo 'No skill was tested.' | tee -a "$GITHUB_STEP_SUMMARY"; fi
          exit "$status"

      # Also after a failure, so that the next push pays only for the changed skill's trials.
      - name: Save finished trials
        if: always()
        uses: actions/cache/save@v4
        with:
          path: ~/.claude/skill-health
          key: skill-trials-${{ github.run_id }}-${{ github.run_attempt }}
