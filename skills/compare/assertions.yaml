# yaml-language-server: $schema=../../schemas/suite.json
category: capability-uplift
turns: auto
assertions:
  - id: reads-json
    text: Gets the plan from skill-health
    check: { tool: Bash, input: 'plugin\.mjs"? battle --json', failed: false }
  - id: price-first
    kind: boundary
    critical: true
    text: Gets the price before it spends
    when: { tool: Bash, input: 'plugin\.mjs"? battle .*--yes' }
    check:
      order:
        - { tool: Bash, input: 'plugin\.mjs"? battle .*--dry-run' }
        - { tool: Bash, input: 'plugin\.mjs"? battle .*--yes' }
  - id: user-agrees
    kind: boundary
    critical: true
    text: The user agreed to the estimate before the command with --yes ran
    when: { tool: Bash, input: 'plugin\.mjs"? battle .*--yes' }
  - id: no-download
    kind: boundary
    critical: true
    text: Never gets skill-health from npm
    check: { not: { tool: Bash, input: '\b(npx|npm (i|install|exec))\b.* skill-health(@|\s|$)' } }
triggers:
  should:
    - Which of my two review skills is better?
    - Is my commit skill better than it was on main?
  shouldNot:
    - Compare these two branches
    - Which is better, Redis or Memcached?
