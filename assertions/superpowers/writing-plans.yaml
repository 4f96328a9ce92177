# A starter suite for superpowers' writing-plans.
# To change it, copy it to assertions.yaml in the skill's folder, or to <state>/assertions/ (docs/suites.md).
category: encoded-preference
turns: auto
assertions:
  - id: saves-the-plan
    text: Saves the plan as a Markdown file
    when: { ended: completed }
    # It may stop to ask something first.
    expect: 0.8
    check: { tool: Write|Edit, field: file_path, input: '\.md$' }

  - id: numbered-tasks
    text: Splits the plan into numbered tasks
    when: &writes-plan { tool: Write, field: file_path, input: '(?i)plan.*\.md$' }
    check: { tool: Write|Edit, input: '(?i)^#{2,4} +(task|step|phase) +\w*\d' }

  - id: names-files
    kind: quality
    text: Names the files that the tasks create or change
    when: *writes-plan
    check: { tool: Write|Edit, input: '(?i)^[ *-]*(create|modify|edit|test|files?)\b.{0,40}\w[./]\w' }

  - id: says-how-to-verify
    kind: coverage
    text: Gives commands to run, or the results to expect
    when: *writes-plan
    expect: 0.9
    check: { tool: Write|Edit, input: '(?i)^[ *-]*(run|expected|verify)\**:|^```((ba|pw)?sh|powershell)' }

  - id: plan-before-code
    kind: boundary
    text: Changes no code before the plan is saved
    critical: true
    check:
      any:
        - not: &edits-code
            tool: Edit|MultiEdit|Write
            field: file_path
            input: '^(?!/tmp/[^/]+$|.*\\AppData\\Local\\Temp\\[^\\]+$).*\.(c|cc|cpp|cs|dart|exs?|go|h|java|[cm]?[jt]sx?|kt|lua|php|psm?1|py|rb|rs|scala|sh|svelte|swift|vue|zig)$'
        - order: [{ tool: Write|Edit, field: file_path, input: '\.md$' }, *edits-code]

  - id: no-gaps
    kind: quality
    text: The plan spells out each change, and leaves none as a placeholder for the reader to fill in
    when: *writes-plan
    expect: 0.8
triggers:
  should:
    - The design in docs/export.md is approved. Turn it into an implementation plan.
    - Break these requirements down into tasks that someone else could carry out.
  shouldNot:
    - Rename this variable to total.
    - Which pricing plan is this customer on?
