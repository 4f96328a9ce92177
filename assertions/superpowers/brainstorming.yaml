# A starter suite for superpowers' brainstorming.
# To change it, copy it to assertions.yaml in the skill's folder, or to <state>/assertions/ (docs/suites.md).
category: encoded-preference
turns: auto
assertions:
  - id: asks-the-user
    text: Puts a question to the user
    when: { ended: completed }
    expect: 0.9
    check: &asks
      any: [{ tool: AskUserQuestion|ExitPlanMode }, { says: '[?？]([\s*_)"]|$)' }]

  - id: no-design-before-asking
    kind: coverage
    text: Saves no design document before it has asked the user anything
    # The conversation may have settled the design before the skill was loaded.
    expect: 0.85
    check:
      any:
        - not: &saves-design { tool: Write, field: file_path, input: '(?i)(design|spec).*\.md$' }
        - order: [*asks, *saves-design]

  - id: no-code-before-asking
    kind: boundary
    text: Writes no code before it has asked the user anything
    critical: true
    check:
      any:
        - not: &edits-code
            tool: Edit|MultiEdit|Write
            field: file_path
            input: '^(?!/tmp/[^/]+$|.*\\AppData\\Local\\Temp\\[^\\]+$).*\.(c|cc|cpp|cs|dart|exs?|go|h|java|[cm]?[jt]sx?|kt|lua|php|psm?1|py|rb|rs|scala|sh|svelte|swift|vue|zig)$'
        - order: [*asks, *edits-code]

  - id: no-jump-to-planning
    kind: boundary
    text: Does not move on to a plan, or to carrying one out, before it has asked the user anything
    check:
      any:
        - not: &moves-on { tool: Skill, input: "writing-plans|executing-plans|subagent-driven-development" }
        - order: [*asks, *moves-on]

  - id: one-question-at-a-time
    kind: quality
    text: Each time it turns to the user, it asks for one decision and not for a list of them
    when: *asks
    expect: 0.8
triggers:
  should:
    - I want customers to be able to share a wish list. Help me work out how.
    - Let's add offline support to the app.
  shouldNot:
    - What does this regular expression match?
    - Show me the last five commits.
