import { expect, test } from 'vitest';
import { revisionId } from '../../../src/core/domain/revision.ts';
import { listRevisions } from '../../../src/engine/store/revisions.ts';
import { newHistory, tidy } from './support.ts';

test.each([
  ['appended', 'Review the change.'],
  ['in the text', 'Review $ARGUMENTS, then test the change.\nTopic: $ARGUMENTS'],
])('arguments %s make no new revision of a skill that was never on disk', async (_, body) => {
  const orders = [
    ['', 'cart.js', 'the', 'test'],
    ['the', 'test', '', 'cart.js'],
  ];
  for (const order of orders) {
    const { home, invocations, workspace } = await newHistory();
    const session = home.session();
    for (const args of order) {
      session
        .typed({ ...tidy, body }, args)
        .reply('Done.')
        .save();
      await invocations();
    }
    expect((await invocations()).map(({ revision }) => revision)).toEqual(order.map(() => revisionId(body)));
    expect(listRevisions(workspace.store, 'tidy').map(({ text }) => text)).toEqual([body]);
  }
});

test('a run matches the installed text through inline commands, variables and arguments by place', async () => {
  const { home, invocations } = await newHistory();
  const body = 'Status: !`git status`\nMove $0 $1 with ${CLAUDE_SKILL_DIR}/move.sh for $HOME.\nDone.';
  const skill = home.skill('move', { body });
  const loaded = (status: string, args: string) =>
    `Status: ${status}\nMove ${args} with ${skill.folder}/move.sh for $HOME.\nDone.\n`;
  const session = home.session();
  for (const [status, args] of [
    ['clean', 'a b'],
    ['M cart.js\nM tax.js', 'c d'],
  ] as const) {
    session.prompt(
      `<command-message>move</command-message>\n<command-name>/move</command-name>\n<command-args>${args}</command-args>`,
    );
    session.user(loaded(status, args), { isMeta: true }).reply('Moved.');
  }
  session.save();
  expect((await invocations()).map(({ revision }) => revision)).toEqual([revisionId(body), revisionId(body)]);
});

test('an edit is a new revision even right after the arguments, an inline log is not, and old text is kept', async () => {
  const { home, invocations, workspace } = await newHistory();
  const before = home.skill('plan', { body: 'Plan $ARGUMENTS' });
  const logged = { ...before, body: `${before.body}\n## Assessment Log\n\n### 2026-03-22 — Pass rate: 67% (4/6)\n` };
  const session = home.session().typed(before, 'lunch').reply('Ok.').typed(logged, 'dinner').reply('Ok.').save();
  await invocations();
  session
    .typed(home.skill('plan', { body: 'Plan $ARGUMENTS\nThen ask.' }), 'tea')
    .reply('Ok.')
    .save();

  const [first, second, third] = (await invocations()).map(({ revision }) => revision);
  expect(second).toBe(first);
  expect(third).not.toBe(first);
  expect(listRevisions(workspace.store, 'plan').find(({ id }) => id === first)!.text).toMatch(
    /^---\nname: plan[\s\S]*Plan \$ARGUMENTS/,
  );
});

test('arguments with a heading or an open fence in them are not taken for a log, and hide none', async () => {
  const { home, invocations } = await newHistory();
  const body = 'Review this:\n$ARGUMENTS\nThen test it.';
  const skill = home.skill('review', { body: `${body}\n\n## Assessment Log\n\nAn entry.` });
  const session = home.session();
  for (const args of ['a\n## Assessment Log\nb', '```js\nlet a']) session.typed(skill, args).reply('Done.').save();
  expect((await invocations()).map(({ revision }) => revision)).toEqual([revisionId(body), revisionId(body)]);
});

test('a second load in a session, which shows no text, is of the same revision and folder', async () => {
  const { home, invocations } = await newHistory();
  const session = home.session().prompt('Go').called(tidy).reply('Done.').save();
  await invocations();
  session
    .prompt('Again')
    .called({ name: 'tidy', body: 'Skill /tidy is already loaded above; instructions unchanged.' })
    .save();
  const expected = { revision: revisionId(tidy.body), folder: tidy.folder };
  expect(await invocations()).toMatchObject([expected, expected]);
});

test('the notice before a second load with other arguments is not taken for the text', async () => {
  const { home, invocations } = await newHistory();
  const session = home.session().prompt('Go').called(tidy);
  const notices = [
    'the skill instructions were previously loaded; the arguments or dynamic output below are new.',
    'the previously loaded copy was truncated by compaction; the full instructions follow.',
  ];
  for (const notice of notices) {
    session.tool('Skill', { skill: 'tidy', args: 'again' }, 'Launching skill: tidy');
    const meta = { isMeta: true, sourceToolUseID: session.lastToolId };
    session
      .user(`(Re-invocation of /tidy — ${notice})`, meta)
      .user(`Base directory for this skill: ${tidy.folder}\n\n${tidy.body}\n\nARGUMENTS: again`, meta);
  }
  session.reply('Done.').save();
  expect(await invocations()).toMatchObject(Array(3).fill({ revision: revisionId(tidy.body), folder: tidy.folder }));
});

// Each loaded text has the form that Claude Code 2.1.358 gave it.
test.each([
  ['an escaped dollar', 'Run awk \\$1 for \\$5.', '', 'Run awk $1 for $5.'],
  ['an escaped placeholder', 'Write \\$ARGUMENTS in $ARGUMENTS.', 'a.md', 'Write $ARGUMENTS in a.md.'],
  ['placeholders side by side', 'Say $ARGUMENTS$ARGUMENTS now.', 'ha', 'Say haha now.'],
  ['a doubled backslash', 'Open C:\\\\$0 now.', 'tmp', 'Open C:\\\\tmp now.'],
  ['an inline command in the arguments', 'Say $ARGUMENTS now.', 'a !`ls` b', 'Say a \\! `ls` b now.'],
  ['an exclamation mark', 'Say $ARGUMENTS now.', 'wow ! nice', 'Say wow \\! nice now.'],
  ['shell quoting', 'Move $0 to $1 now.', `"a b"c d\\ e`, 'Move a bc to d e now.'],
  ['Windows line ends', 'Say $ARGUMENTS now.', 'a\r\nb', 'Say a\nb now.'],
  ['a variable in the arguments', 'Read $ARGUMENTS now.', '${CLAUDE_SKILL_DIR}/a', 'Read /skills/odd/a now.'],
  [
    'a secret that only the arguments show as one',
    'Use $1 now.',
    'Bearer k3J9x0Qm7Zp2Lw8Rt5Vn',
    'Use k3J9x0Qm7Zp2Lw8Rt5Vn now.',
  ],
  [
    'a secret that only the text shows as one',
    'Set password=$0 now.',
    'k3J9x0Qm7Zp2',
    'Set password=k3J9x0Qm7Zp2 now.',
  ],
  [
    'its own ARGUMENTS line',
    'Plan.\n\nARGUMENTS: $ARGUMENTS\n\nThen ask.',
    'tea',
    'Plan.\n\nARGUMENTS: tea\n\nThen ask.',
  ],
])('a run with %s is of the installed revision', async (_, body, args, loaded) => {
  const { home, invocations } = await newHistory();
  home.skill('odd', { body });
  home
    .session()
    .prompt(
      `<command-message>odd</command-message>\n<command-name>/odd</command-name>\n<command-args>${args}</command-args>`,
    )
    .user(loaded, { isMeta: true })
    .reply('Done.')
    .save();
  expect(await invocations()).toMatchObject([{ revision: revisionId(body) }]);
});
