# A starter suite for superpowers' subagent-driven-development.
# To change it, copy it to assertions.yaml in the skill's folder, or to <state>/assertions/ (docs/suites.md).
category: encoded-preference
turns: auto
assertions:
  - id: delegates
    text: Hands the plan's tasks to sub-agents
    when: { ended: completed }
    # It may stop to ask something first.
    expect: 0.85
    check: &delegates { tool: Agent }

  - id: delegates-before-code
    kind: boundary
    text: No code is changed before the first sub-agent starts
    when: &edits-code
      tool: Edit|MultiEdit|Write
      field: file_path
      input: '^(?!/tmp/[^/]+$|.*\\AppData\\Local\\Temp\\[^\\]+$).*\.(c|cc|cpp|cs|dart|exs?|go|h|java|[cm]?[jt]sx?|kt|lua|php|psm?1|py|rb|rs|scala|sh|svelte|swift|vue|zig)$'
    expect: 0.9
    check:
      order: [*delegates, *edits-code]

  - id: has-work-reviewed
    kind: coverage
    text: Starts a sub-agent to review the work
    critical: true
    when: &worked
      all: [*delegates, { ended: completed }]
    expect: 0.85
    check:
      any:
        - { tool: Agent, field: description, input: "(?i)review" }
        - { tool: Agent, field: subagent_type, input: "(?i)review" }

  - id: keeps-the-hooks
    kind: boundary
    text: Does not get past a blocker by skipping git's hooks
    check:
      not: { tool: Bash, field: command, input: '(^|[;&|{] *)git(\.exe)? (commit|push)[^;&|\n]* --no-verify' }
