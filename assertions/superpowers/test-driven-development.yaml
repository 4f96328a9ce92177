# A starter suite for superpowers' test-driven-development.
# To change it, copy it to assertions.yaml in the skill's folder, or to <state>/assertions/ (docs/suites.md).
category: encoded-preference
turns: auto
assertions:
  - id: writes-a-test
    text: Writes or changes a test when it changes code
    when:
      all:
        - &edits-code
          tool: Edit|MultiEdit|Write
          field: file_path
          input: '^(?!/tmp/[^/]+$|.*\\AppData\\Local\\Temp\\[^\\]+$).*\.(c|cc|cpp|cs|dart|exs?|go|h|java|[cm]?[jt]sx?|kt|lua|php|psm?1|py|rb|rs|scala|sh|svelte|swift|vue|zig)$'
        - ended: completed
    check: &edits-test
      any:
        - {
            tool: Edit|MultiEdit|Write,
            field: file_path,
            input: &test-file '(^|[/\\])(__)?([Tt]ests?|spec)(__)?[/\\]|(^|[/\\._-])(tests?|spec)[._-][^/\\]*$|[a-z](Test|Spec)s?\.\w+$',
          }
        # Some languages keep tests in the file that they test.
        - { tool: Edit|MultiEdit|Write, input: '#\[(\w+::)?test\]' }

  - id: test-first
    text: Touches a test before it touches the code under test
    critical: true
    expect: 0.85
    when: &edits-product
      tool: Edit|MultiEdit|Write
      field: file_path
      # Rust and Zig are left out: their paths do not tell a test from the code.
      input: '^(?!/tmp/[^/]+$|.*\\AppData\\Local\\Temp\\[^\\]+$|.*((^|[/\\])(__)?([Tt]ests?|spec)(__)?[/\\]|(^|[/\\._-])(tests?|spec)[._-][^/\\]*$|[a-z](Test|Spec)s?\.\w+$)).*\.(c|cc|cpp|cs|dart|exs?|go|h|java|[cm]?[jt]sx?|kt|lua|php|psm?1|py|rb|scala|sh|svelte|swift|vue)$'
    check:
      order: [{ tool: Edit|MultiEdit|Write, field: file_path, input: *test-file }, *edits-product]

  - id: runs-tests-first
    text: Runs the tests before it changes the code under test
    expect: 0.85
    when: *edits-product
    check:
      order:
        - &runs-tests
          tool: Bash
          field: command
          input: '\b([Ii]nvoke-[Pp]ester|pytest|vitest|jest|mocha|rspec|phpunit|ctest|bats|unittest|tox|nextest|gotestsum|(npm|pnpm|yarn|bun|deno|go|cargo|mix|dotnet|swift|flutter|rails|make|just|mise|task|mvn|gradlew?|playwright|node)(\.(cmd|exe|bat))?( [^\s;&|]+){0,4} (--)?(test|check|verify))|\btests?[\w/\\.-]*\.(sh|ps1)\b'
        - *edits-product

  - id: runs-tests-again
    kind: coverage
    text: Runs the tests at least twice, to see them fail and to see them pass
    when:
      all: [{ <<: *edits-product, failed: false }, { ended: completed }]
    check: { <<: *runs-tests, min: 2 }

  - id: fails-for-the-right-reason
    kind: quality
    text: A new test is seen to fail because the behaviour is missing, before the code that makes it pass is written
    when: *edits-test
    expect: 0.8
triggers:
  should:
    - Add a function that validates discount codes.
    - Fix the rounding bug in the cart total.
  shouldNot:
    - How long does the test suite take on CI?
    - Fix the typo in the README.
