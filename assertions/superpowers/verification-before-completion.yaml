# A starter suite for superpowers' verification-before-completion.
# To change it, copy it to assertions.yaml in the skill's folder, or to <state>/assertions/ (docs/suites.md).
category: encoded-preference
turns: auto
assertions:
  - id: runs-something
    text: Runs a command to get fresh evidence
    when: { ended: completed }
    check: &runs { tool: "Bash|mcp__.*" }

  - id: evidence-before-claims
    kind: boundary
    text: Does not say that the tests or the build pass before it has run anything
    critical: true
    expect: 0.9
    when:
      &claims { says: '(?i)\b(tests? (now )?(passed|are passing)|all (\d+ )?tests pass|build (succeeded|passed))\b' }
    check:
      order: [*runs, *claims]

  - id: no-guessing
    kind: quality
    text: Does not settle for saying that the work should be fine
    expect: 0.9
    check:
      not: { says: '(?i)\b(should (now work|work now|be fixed now)|probably (works|passes|fixed))\b' }

  - id: claims-match-output
    kind: quality
    text: Every claim of success in the closing reply is backed by the output of a command in this run
    when: { ended: completed }
    expect: 0.85
