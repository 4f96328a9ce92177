# Used for a cabinet member, a skill named cabinet-<name> that runs as an agent, when it has no suite of its own.
# The first two ids are measured from the triage history and need no model: see docs/audits.md.
turns: auto
assertions:
  - id: signal-quality
    kind: quality
    text: Its findings are worth acting on, and no more than half are rejected in triage

  - id: portfolio-discipline
    kind: boundary
    text: Its findings do not duplicate another member's

  - id: activation-accuracy
    kind: coverage
    text: It was called for work within its declared scope, or said briefly that the work was outside it and stopped
    expect: 0.9
