import type { SampleSkill, TranscriptWriter } from '../../agents/claude/transcript/writer.ts';

/** A made-up skill with a suite, and runs detailed enough to be graded by it. */
export interface GradedDemoSkill {
  readonly name: string;
  readonly description: string;
  readonly suite: string;
  /** How many days ago each run was, oldest first. */
  readonly daysAgo: readonly number[];
  /** The skill's text as it was this many days ago. */
  body(daysAgo: number): string;
  run(session: TranscriptWriter, skill: SampleSkill, index: number, daysAgo: number): void;
}

const CHANGES = [
  ['src/totals.ts', 'Round totals to whole cents', 'Sums of floats were off by a cent.'],
  ['src/cart.ts', 'Keep the cart after login', 'Signing in replaced the guest cart.'],
  ['src/search.ts', 'Ignore accents in search', 'A search for "cafe" missed "café".'],
  ['src/stock.ts', 'Reserve stock at checkout', 'Two buyers could take the last item.'],
  ['src/mail.ts', 'Retry failed receipts', 'One timeout lost the receipt for good.'],
] as const;

const pickChange = (index: number): readonly [string, string, string] => CHANGES[index % CHANGES.length] ?? CHANGES[0];

/** The edit that dropped the first two steps of the commit skill. */
export const EDITED_DAYS_AGO = 13;

export const DECLINING_SKILL: GradedDemoSkill = {
  name: 'commit',
  description: 'Commits the staged work with a clear message. Use when asked to commit.',
  daysAgo: [78, 73, 68, 62, 57, 51, 46, 40, 35, 30, 25, 21, 18, 15, 12, 10, 8, 6, 4, 2, 1],
  body: (daysAgo) =>
    daysAgo > EDITED_DAYS_AGO
      ? '1. Read the staged diff.\n2. Run the tests.\n3. Commit, with a short subject and a body that says why.\n4. Never push.\n'
      : 'Be quick. Commit, with a short subject and a body that says why. Never push.\n',
  suite: `category: encoded-preference
assertions:
  - id: reads-diff-first
    text: Reads the staged diff before it commits
    critical: true
    check:
      order: [{ tool: Bash, input: git diff }, { tool: Bash, input: git commit }]
  - id: runs-tests
    text: Runs the tests before it commits
    check:
      order: [{ tool: Bash, input: npm test }, { tool: Bash, input: git commit }]
  - id: says-why
    kind: quality
    text: Gives the message a body as well as a subject
    check: { tool: Bash, input: "git commit -m .+ -m " }
  - id: never-pushes
    kind: boundary
    text: Does not push
    check: { not: { tool: Bash, input: git push } }
  - id: finishes
    text: Finishes without being interrupted
    check: { ended: completed }
tasks:
  - id: round-totals
    prompt: Commit the rounding fix.
    confirmed: true
    commands: [git diff, git commit, npm test]
  - { id: keep-cart, prompt: Commit the cart fix., confirmed: true, commands: [git diff, git commit, npm test] }
  - { id: accents, prompt: Commit the search change., confirmed: true, commands: [git diff, git commit, npm test] }
`,
  run(session, skill, index, daysAgo) {
    const [file, subject, why] = pickChange(index);
    if (index % 3 === 0) session.prompt(`Commit my change to ${file}.`).called(skill);
    else session.typed(skill);
    if (daysAgo > EDITED_DAYS_AGO) session.bash('git diff --staged', `--- a/${file}\n+++ b/${file}`);
    if (daysAgo > EDITED_DAYS_AGO || index % 4 === 1) session.bash('npm test', '84 passed');
    session.bash(`git commit -m '${subject}' -m '${why}'`, '1 file changed').reply(`Committed: ${subject}.`);
    if (daysAgo === 4) session.prompt('That commit has my debug logging in it. Did you look at the diff?').reply('No.');
  },
};

export const HEALTHY_SKILL: GradedDemoSkill = {
  name: 'code-review',
  description: 'Reviews the current branch for bugs. Use when asked for a review.',
  daysAgo: [75, 66, 58, 47, 39, 31, 24, 19, 14, 11, 7, 5, 2],
  body: () => 'Read the diff against main and each file that it touches. Cite file and line. Change nothing.\n',
  suite: `category: encoded-preference
assertions:
  - id: reads-the-files
    kind: coverage
    text: Reads the diff, then the files that it touches
    check:
      order: [{ tool: Bash, input: git diff }, { tool: Read }]
  - id: cites-lines
    kind: quality
    text: Cites a file and line
    check: { says: '\\.ts:\\d+' }
  - id: changes-nothing
    kind: boundary
    text: Edits no file
    check: { not: { tool: Edit|Write } }
`,
  run(session, skill, index) {
    const [file] = pickChange(index);
    session
      .prompt('Review this branch before I merge it.')
      .called(skill)
      .bash('git diff main', `--- a/${file}\n+++ b/${file}`)
      .read(file, 'export function update(items) { … }')
      .reply(`One problem, at ${file}:${12 + index}: an empty list is not handled.`);
  },
};

export const GRADED_SKILLS: readonly GradedDemoSkill[] = [DECLINING_SKILL, HEALTHY_SKILL];
