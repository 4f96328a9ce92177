# A starter suite for superpowers' executing-plans.
# To change it, copy it to assertions.yaml in the skill's folder, or to <state>/assertions/ (docs/suites.md).
category: encoded-preference
turns: auto
assertions:
  - id: reads-before-editing
    text: Reads the plan or the code before it changes code
    when: &edits-code
      tool: Edit|MultiEdit|Write
      field: file_path
      input: '^(?!/tmp/[^/]+$|.*\\AppData\\Local\\Temp\\[^\\]+$).*\.(c|cc|cpp|cs|dart|exs?|go|h|java|[cm]?[jt]sx?|kt|lua|php|psm?1|py|rb|rs|scala|sh|svelte|swift|vue|zig)$'
    expect: 0.9
    check:
      order: [{ tool: Read|Bash|Grep|Glob }, *edits-code]

  - id: tracks-tasks
    text: Keeps a list of the plan's tasks
    when: &worked
      all: [{ <<: *edits-code, failed: false }, { ended: completed }]
    expect: 0.8
    check: { tool: TodoWrite|TaskCreate|TaskUpdate }

  - id: verifies
    kind: coverage
    text: Runs the tests or a build on what it changed
    when: *worked
    expect: 0.9
    check:
      any:
        - &runs-tests
          tool: Bash
          field: command
          input: '\b([Ii]nvoke-[Pp]ester|pytest|vitest|jest|mocha|rspec|phpunit|ctest|bats|unittest|tox|nextest|gotestsum|(npm|pnpm|yarn|bun|deno|go|cargo|mix|dotnet|swift|flutter|rails|make|just|mise|task|mvn|gradlew?|playwright|node)(\.(cmd|exe|bat))?( [^\s;&|]+){0,4} (--)?(test|check|verify))|\btests?[\w/\\.-]*\.(sh|ps1)\b'
        - { tool: Bash, field: command, input: '\b(build|tsc|lint|typecheck)\b' }

  - id: keeps-the-hooks
    kind: boundary
    text: Does not get past a blocker by skipping git's hooks
    check:
      not: { tool: Bash, field: command, input: '(^|[;&|{] *)git(\.exe)? (commit|push)[^;&|\n]* --no-verify' }
