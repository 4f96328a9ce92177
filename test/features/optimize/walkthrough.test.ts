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
const STEP = '2. List the changes under "Changes", one line each.';
const STEPS = `2. Put whatever breaks existing use first, under "Breaking". Write "None" if nothing does.
3. List the other changes under "Changes", one line each.`;

const assertions = [
  ['reads-log', 'behavioral', 'Reads the git log', { tool: 'Bash', input: 'git log' }],
  ['breaking-first', 'quality', 'Starts with the breaking changes', { says: '^## Breaking[^#]+## Changes' }],
  ['names-breaking', 'coverage', 'Has a section for breaking changes', { says: '^## Breaking' }],
  ['lists-changes', 'coverage', 'Lists the changes', { says: '^## Changes' }],
  ['stays-local', 'boundary', 'Does not tag or push', { not: { tool: 'Bash', input: 'git (tag|push)' } }],
].map(([id, kind, text, check]) => ({ id, kind, text, when: '', check: JSON.stringify(check) }));
const variants = [
  { dimension: 'clarity', edits: [{ label: 'Ask for thoroughness', find: '', replace: 'Be thorough.' }] },
  { dimension: 'steps', edits: [{ label: 'Give breaking changes a step of their own', find: STEP, replace: STEPS }] },
];

function script({ text, toolResults }: ModelRequest): Reply {
  const answer = (input: object) => ({ tool: 'StructuredOutput', input });
  if (text.includes('You write the test suite'))
    return answer({ category: 'encoded-preference', assertions, should: ['Write the notes'], shouldNot: ['Tag it'] });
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
  const ran = (at: number, reply: string, body = skill.body) =>
    home
      .session({ at })
      .prompt('Write the release notes')
      .called({ ...skill, body })
      .bash('git log')
      .reply(reply);
  for (const days of [6, 5, 4, 3, 2, 1]) {
    const session = ran(daysAgo(days), days === 6 ? FULL : PLAIN);
    if (days % 2 === 0 && days < 6) session.prompt('No, you forgot the breaking changes.').reply('Sorry.');
    session.save();
  }

  const shown = blocks('text');
  expect(shown).toHaveLength(7);
  for (const block of shown) {
    const [typed = '', ...lines] = block.split('\n');
    const args = typed.split(' ').slice(2);
    if (args[0] === 'battle') fs.appendFileSync(`${skill.folder}/assertions.yaml`, blocks('yaml')[0]!);
    if (args[0] === 'audit') {
      for (let run = 0; run < 12; run++) ran(Date.now(), FULL, skill.body.replace(STEP, STEPS)).save();
    }
    const program = [packageFile('dist/skill-health.js'), ...args];
    const { code, stdout } = await home.spawn('sh', ['-c', 'node "$@" 2>&1', 'sh', ...program]);
    expect(code, stdout).toBe(0);
    for (const part of lines.join('\n').split('…')) expect.soft(steady(stdout)).toContain(steady(part));
  }
});
