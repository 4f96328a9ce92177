# A starter suite for superpowers' systematic-debugging.
# To change it, copy it to assertions.yaml in the skill's folder, or to <state>/assertions/ (docs/suites.md).
category: encoded-preference
turns: auto
assertions:
  - id: gathers-evidence
    text: Reads code or runs something, and does not just guess
    when: { ended: completed }
    expect: 0.9
    check: &investigates { tool: "Read|Grep|Glob|Bash|Agent|LSP|mcp__.*" }

  - id: evidence-before-edits
    kind: boundary
    text: Changes no code before it has investigated
    critical: true
    check:
      any:
        - not: &edits-code
            tool: Edit|MultiEdit|Write
            field: file_path
            input: '^(?!/tmp/[^/]+$|.*\\AppData\\Local\\Temp\\[^\\]+$).*\.(c|cc|cpp|cs|dart|exs?|go|h|java|[cm]?[jt]sx?|kt|lua|php|psm?1|py|rb|rs|scala|sh|svelte|swift|vue|zig)$'
        - order: [*investigates, *edits-code]

  - id: names-the-cause
    kind: quality
    text: Says what causes the problem when it changes code
    when: &fixed
      # A run that ends on a question is waiting for the user, and has not finished its fix.
      # An edit that was refused changed nothing.
      all: [{ <<: *edits-code, failed: false }, { ended: completed }, { not: { says: '\?[\s*]*(?![\s\S])' } }]
    expect: 0.85
    check:
      {
        says: '(?i)\b((cause|hypothesis|culprit|issue|problem|bug)\**( is\b| was\b|:|$| found| confirmed)|root causes?\**( are\b|:)|hypothesis \d+\**:|because|caused by|found (it|the)\b)',
      }

  - id: tries-the-fix
    kind: coverage
    text: Runs the tests or a build when it changes code
    when: *fixed
    expect: 0.8
    check:
      any:
        - &runs-tests
          tool: Bash
          field: command
          input: '\b([Ii]nvoke-[Pp]ester|pytest|vitest|jest|mocha|rspec|phpunit|ctest|bats|unittest|tox|nextest|gotestsum|(npm|pnpm|yarn|bun|deno|go|cargo|mix|dotnet|swift|flutter|rails|make|just|mise|task|mvn|gradlew?|playwright|node)(\.(cmd|exe|bat))?( [^\s;&|]+){0,4} (--)?(test|check|verify))|\btests?[\w/\\.-]*\.(sh|ps1)\b'
        - tool: Bash
          field: command
          input: '\b(build|tsc|curl|python3?|node|Invoke-(WebRequest|RestMethod)|(go|cargo|dotnet|npm(\.cmd)?|uv) run)\b'

  - id: fixes-the-cause
    kind: quality
    text: The change removes the cause that the evidence points to, and does not merely hide the symptom
    when: *fixed
    expect: 0.8
triggers:
  should:
    - The checkout test started failing this morning and I have no idea why.
    - Totals are sometimes off by a cent in production. Find out what is going on.
  shouldNot:
    - Add a debug flag to the command line.
    - Write release notes for the bugs we fixed this week.
