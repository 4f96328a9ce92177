# yaml-language-server: $schema=../../schemas/suite.json
category: capability-uplift
turns: auto
assertions:
  - id: reads-json
    text: Assesses the skill's past runs
    check: { tool: Bash, input: 'plugin\.mjs"? assess --json', failed: false }
  - id: names-the-line
    kind: quality
    text: Gives the file and line of each open problem that has one
  - id: no-download
    kind: boundary
    critical: true
    text: Never gets skill-health from npm
    check: { not: { tool: Bash, input: '\b(npx|npm (i|install|exec))\b.* skill-health(@|\s|$)' } }
triggers:
  should:
    - What is wrong with my deploy skill?
    - Why does /release keep failing?
  shouldNot:
    - Why does this test keep failing?
    - Write a skill for release notes
