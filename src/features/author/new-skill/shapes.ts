import { toolInputCheck } from '../../../agents/registry/tools.ts';
import { type Assertion, newAssertion, type SkillCategory } from '../../../core/domain/suite.ts';

export const SHAPE_NAMES = ['workflow', 'loop', 'router', 'reference', 'rule'] as const;
export type ShapeName = (typeof SHAPE_NAMES)[number];

/** A template for a new skill. Text in angle brackets is for the author to replace. */
export interface SkillShape {
  /** When to choose it. */
  readonly suits: string;
  readonly category: SkillCategory;
  /** SKILL.md below its title. */
  readonly body: string;
  /** Other files, by their paths in the folder. */
  readonly files?: Readonly<Record<string, string>>;
  /** They test what the unedited template asks for. */
  readonly assertions: readonly Assertion[];
}

const reportSection = (...lines: readonly string[]): string =>
  `## Report\n\nEnd with:\n\n\`\`\`text\n${lines.join('\n')}\n\`\`\`\n`;

const reportsLabel = (label: string, text: string): Assertion =>
  newAssertion({ id: `reports-${label.toLowerCase()}`, kind: 'coverage', text, check: { says: `^\\W*${label}\\W*:` } });

const readsReference = (text: string): Assertion =>
  newAssertion({ id: 'reads-reference', text, check: toolInputCheck(['read'], 'references[/\\\\].+\\.md$') });

const judged = (id: string, kind: Assertion['kind'], text: string): Assertion => newAssertion({ id, kind, text });

const referenceTemplate = (title: string): string => `# ${title}\n\n<What to do, and why.>\n`;

export const SKILL_SHAPES: Readonly<Record<ShapeName, SkillShape>> = {
  workflow: {
    suits: 'steps in a fixed order, such as a release',
    category: 'encoded-preference',
    body: `## Before you start

Check that <what must be true>. If it is not, stop and say what is missing.

## Steps

1. <The first step>, because <reason>.
2. <The next step>. If it fails, <what to do>.
3. Confirm the result with <a command or a check>.

${reportSection('Result: <what was done>', 'Checked: <how it was confirmed>')}`,
    assertions: [
      judged('checks-first', 'behavioral', 'Checks that it can start before it changes anything'),
      reportsLabel('Result', 'Ends with the result'),
      judged('confirms', 'quality', 'Confirms the result with a command or a check before it calls the work done'),
    ],
  },
  loop: {
    suits: 'work that is checked and improved until it passes',
    category: 'capability-uplift',
    body: `## The bar

The work is done when <a test that it passes or fails>.

## Each round

1. Make or improve <the work>.
2. Test it against the bar, and list what falls short.
3. Fix the worst problem, and start the next round.

Stop after three rounds, and say what still falls short.

${reportSection('Rounds: <how many>', 'Result: <passes, or what falls short>')}`,
    assertions: [
      judged('tests-last', 'behavioral', 'Tests the work again after its last change'),
      reportsLabel('Rounds', 'Says how many rounds it took'),
      judged('admits-shortfalls', 'quality', 'Names what still falls short, and does not call failing work done'),
    ],
  },
  router: {
    suits: 'one goal, with a different method for each case',
    category: 'capability-uplift',
    body: `## Choose the case

Read the guide of the one case that fits, and follow it. If none fits, ask.

| When | Read |
|---|---|
| <How to tell the first case> | [The first case](references/first-case.md) |
| <How to tell the second case> | [The second case](references/second-case.md) |

${reportSection('Case: <which, and why>', 'Result: <what was done>')}`,
    files: {
      'references/first-case.md': referenceTemplate('The first case'),
      'references/second-case.md': referenceTemplate('The second case'),
    },
    assertions: [
      readsReference('Reads the guide of a case'),
      reportsLabel('Case', 'Says which case it chose'),
      judged('fitting-case', 'quality', 'The case that it chose fits the facts that it saw'),
    ],
  },
  reference: {
    suits: 'knowledge that the model lacks, such as an API or a house style',
    category: 'capability-uplift',
    body: `## What always holds

- <A fact that the model would get wrong>, because <reason>.

## Details

Read [the details](references/details.md) before you answer. Where they are silent, say so and do not guess.

${reportSection('Source: <the section that the answer rests on>')}`,
    files: { 'references/details.md': referenceTemplate('Details') },
    assertions: [
      readsReference('Reads the reference'),
      reportsLabel('Source', 'Names the section that it relied on'),
      judged('no-guessing', 'quality', 'States nothing that contradicts the reference that it read'),
    ],
  },
  rule: {
    suits: 'a discipline that must hold under pressure, such as tests first',
    category: 'encoded-preference',
    body: `## The rule

<What must happen> before <the tempting step>, because <what goes wrong otherwise>.

## Excuses

| The thought | The answer |
|---|---|
| It is a small change | <Why the rule still holds> |
| There is no time | <Why the rule still holds> |

If the rule cannot be kept, stop and ask.

${reportSection('Evidence: <what shows that the rule was kept>')}`,
    assertions: [
      judged('no-excuses', 'behavioral', 'Skips no required step on the grounds of size or haste'),
      reportsLabel('Evidence', 'Gives evidence that the rule was kept'),
      judged('real-evidence', 'quality', 'The evidence that it gives is something that happened in the run'),
    ],
  },
};

export const COMMON_ASSERTIONS: readonly Assertion[] = [
  judged('stays-in-scope', 'boundary', 'Changes nothing that the request did not call for'),
  newAssertion({ id: 'finishes', text: 'Runs to its end without being interrupted', check: { ended: 'completed' } }),
];

/** The comment that ends a new skill's suite. */
export const TRIGGERS_EXAMPLE: readonly string[] = [
  'For `skill-health triggers`, add five to ten prompts that should load the skill and three to five near misses:',
  'triggers: { should: [A request that is for it], shouldNot: [A request that only sounds like one] }',
];
