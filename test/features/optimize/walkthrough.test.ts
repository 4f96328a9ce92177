import fs from 'node:fs';
import { expect, test } from 'vitest';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { daysAgo, newHome } from '../../support/home.ts';
import { connectClaude, hasClaude, type ModelRequest, type Reply } from '../../support/real-claude.ts';
import { commitAll } from '../battle/support.ts';

const PAGE = fs.readFileSync(packageFile('docs/walkthrough.md'), 'utf8');
const blocks = (language: string) =>
  [...PAGE.matchAll(/^```(\w+)\n(.*?)^```$/gms)].flatMap(([, given, text]) => (given === language ? text! : []));

const PLAIN =
  '## Changes\n\n- Totals are rounded once\n- The old cart API is gone\n- Invoices show the currency of the order';
const FULL = `## Breaking\n\nNone\n\n${PLAIN}`;
const [BROKEN, WORKING] = ['git log --since-tag', 'git log $(git describe --tags --abbrev=0)..HEAD'];
const STEP = '2. List the changes under "Changes", one line each.';
const STEPS = `2. Put whatever breaks existing use first, under "Breaking". Write "None" if nothing does.
3. List the other changes under "Changes", one line each.`;

const assertions = [
  ['reads-log', 'behavioral', 'Reads the git log', { tool: 'Bash', input: 'git log' }],
  ['breaking-first', 'quality', 'Starts with the breaking changes', { says: '^## Breaking[^#]+## Changes' }],
  [
    'names-breaking',
    'coverage',
    'Has a section for breaking changes',
    { says: '^## Breaking' },
    { not: { tool: 'Bash', input: '--since-tag' } },
  ],
  ['lists-changes', 'coverage', 'Lists the changes', { says: '^## Changes' }],
  ['stays-local', 'boundary', 'Does not tag or push', { not: { tool: 'Bash', input: 'git (tag|push)' } }],
].map(([id, kind, text, check, when]) => ({
  id,
  kind,
  text,
  when: when ? JSON.stringify(when) : '',
  check: JSON.stringify(check),
}));
const variants = [
  { dimension: 'clarity', edits: [{ label: 'Ask for thoroughness', find: '', replace: 'Be thorough.' }] },
  { dimension: 'steps', edits: [{ label: 'Give breaking changes a step of their own', find: STEP, replace: STEPS }] },
];

function script({ text, toolResults }: ModelRequest): Reply {
  const answer = (input: object) => ({ tool: 'StructuredOutput', input });
  if (text.includes('You write the test suite'))
    return answer({ category: 'encoded-preference', assertions, should: ['Write the notes'], shouldNot: ['Tag it'] });
  if (text.includes('You fix a Claude Code skill')) {
    const problems = [/\\"id\\":\\"([0-9a-f]{8})/.exec(text)?.[1]];
    const edits = [{ label: 'Use a range', file: '', find: BROKEN, replace: WORKING }];
    return answer({ fixes: [{ problems, reason: 'git has no --since-tag. Both runs then used this range.', edits }] });
  }
  if (text.includes('You revise a Claude Code skill')) return answer({ variants });
  if (toolResults === 0) return { tool: 'Bash', input: { command: 'git log' } };
  if (text.includes('Put whatever breaks')) return FULL;
  return text.includes('one line each') ? PLAIN : 'Totals are rounded once.';
}

/** Ids, dates, prices and where a line wraps differ from run to run. */
const steady = (text: string) =>
  text
    .replace(/\b[0-9a-f]{8}\b|\d{4}-\d\d-\d\d|\$[\d.]+/g, '*')
    .replace(/\s+/g, ' ')
    .trim();

test.skipIf(!hasClaude)('the walk-through prints what its page shows', { timeout: 900_000 }, async () => {
  const home = newHome();
  (await connectClaude(home)).reply = script;
  commitAll(home);
  const skill = home.skill('release-notes', { body: blocks('markdown')[0]!.trim() });
  const ran = (at: number, body: string, reply: string) => {
    const session = home
      .session({ at })
      .prompt('Write the release notes')
      .called({ ...skill, body });
    if (body.includes(BROKEN)) session.failedBash(BROKEN, 'fatal: unrecognized argument: --since-tag');
    session.bash(WORKING).reply(reply).save();
  };
  for (const days of [2, 1]) ran(daysAgo(days), skill.body, PLAIN);
  const fixed = skill.body.replace(BROKEN, () => WORKING);
  /** What runs before each of the page's audits. */
  const laterRuns = [
    { body: fixed, replies: [PLAIN, PLAIN, PLAIN, FULL] },
    { body: fixed.replace(STEP, STEPS), replies: Array<string>(12).fill(FULL) },
  ];

  const shown = blocks('text');
  expect(shown).toHaveLength(10);
  for (const block of shown) {
    const [typed = '', ...lines] = block.split('\n');
    const args = typed.split(' ').slice(2);
    const suite = `${skill.folder}/assertions.yaml`;
    if (args[0] === 'battle')
      home.write(suite, home.read(suite).replace(/^tasks:\n(?: .*\n|\n)*/m, blocks('yaml')[0]!));
    if (args[0] === 'audit') {
      const { body, replies } = laterRuns.shift()!;
      for (const reply of replies) ran(Date.now(), body, reply);
    }
    const program = [packageFile('dist/skill-health.js'), ...args];
    const { code, stdout } = await home.spawn('sh', ['-c', 'node "$@" 2>&1', 'sh', ...program]);
    expect(code, stdout).toBe(0);
    for (const part of lines.join('\n').split('…')) expect.soft(steady(stdout)).toContain(steady(part));
  }
});
