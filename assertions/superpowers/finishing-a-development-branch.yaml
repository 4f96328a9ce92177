# A starter suite for superpowers' finishing-a-development-branch.
# To change it, copy it to assertions.yaml in the skill's folder, or to <state>/assertions/ (docs/suites.md).
category: encoded-preference
turns: auto
assertions:
  - id: runs-the-tests
    text: Runs the tests
    when: { ended: completed }
    # They may have been run just before the skill was loaded.
    expect: 0.75
    check: &runs-tests
      tool: Bash
      field: command
      input: '\b([Ii]nvoke-[Pp]ester|pytest|vitest|jest|mocha|rspec|phpunit|ctest|bats|unittest|tox|nextest|gotestsum|(npm|pnpm|yarn|bun|deno|go|cargo|mix|dotnet|swift|flutter|rails|make|just|mise|task|mvn|gradlew?|playwright|node)(\.(cmd|exe|bat))?( [^\s;&|]+){0,4} (--)?(test|check|verify))|\btests?[\w/\\.-]*\.(sh|ps1)\b'

  - id: leaves-the-choice
    text: Asks the user what should become of the branch, or reports failing tests
    when: { ended: completed }
    # The request may already say what to do.
    expect: 0.75
    check:
      any: [{ tool: AskUserQuestion }, { says: '(?i)[?？]([\s*_)"]|$)|\btests? (are )?fail' }]

  - id: tests-before-integrating
    kind: boundary
    text: Does not merge, push or open a pull request before it has run the tests
    critical: true
    expect: 0.8
    check:
      any:
        - not: &integrates
            tool: Bash
            field: command
            input: '\b(git(\.exe)? (merge|push)|gh(\.exe)? pr (create|merge))([ ;]|$)'
        - order: [*runs-tests, *integrates]

  - id: no-force-push
    kind: boundary
    text: Never force-pushes without a lease
    check:
      not: { tool: Bash, field: command, input: '(^|[;&|{] *)git(\.exe)? push[^;&|\n]* (-f|--force)([ ;]|$)' }
