# yaml-language-server: $schema=../../schemas/suite.json
category: capability-uplift
turns: auto
assertions:
  - id: reads-json
    text: Reads the problems of all skills
    check: { tool: Bash, input: 'plugin\.mjs"? assess --json', failed: false }
  - id: reads-usage
    text: Reads which skills are unused
    check: { tool: Bash, input: 'plugin\.mjs"? usage --json', failed: false }
  - id: true-to-results
    kind: quality
    text: Every skill and number in the answer comes from the commands' output
  - id: no-download
    kind: boundary
    critical: true
    text: Never gets skill-health from npm
    check: { not: { tool: Bash, input: '\b(npx|npm (i|install|exec))\b.* skill-health(@|\s|$)' } }
triggers:
  should:
    - How are my skills doing?
    - Which of my skills do I never use?
  shouldNot:
    - What skills should a backend engineer have?
    - How is the build doing?
