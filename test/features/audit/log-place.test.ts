import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { runAudit } from '../../../src/features/audit/audit.ts';
import { daysAgo, newHome } from '../../support/home.ts';

/** A committed project with a skill that has run, and has a suite. */
function newCheckout({ log, body }: { log?: string; body?: string } = {}) {
  const home = newHome();
  if (log) home.write(home.paths.config, { log });
  const skill = home.skill('ship', { root: `${home.project}/.claude/skills`, body });
  home.write(`${skill.folder}/assertions.yaml`, {
    assertions: [{ id: 'done', text: 'Ends', check: { says: 'Done' } }],
  });
  home.git('init', '-q');
  home.git('add', '.');
  home.git('commit', '-qm', 'Add a skill');
  for (const days of [3, 2, 1])
    home
      .session({ at: daysAgo(days) })
      .typed(skill)
      .reply('Done.')
      .save();
  return {
    home,
    skill,
    changes: () => home.git('status', '--porcelain'),
    /** Gives the log's path. */
    async audit(due: boolean) {
      const workspace = await home.workspace();
      await catchUp(workspace);
      const result = await runAudit(workspace, { due });
      return result.ran ? result.audit.skills[0]?.assessment?.log : undefined;
    },
  };
}

test.each([
  [undefined, true, 'ship[\\w-]*.md', false],
  [undefined, false, 'ASSESSMENTS.md', true],
  ['beside', true, 'ASSESSMENTS.md', true],
  ['inline', true, 'SKILL.md', true],
  ['state', false, 'ship[\\w-]*.md', false],
])('with log: %s and due: %s, an audit logs to %s', async (log, due, file, isVisible) => {
  const { home, audit, changes } = newCheckout({ log });
  const written = (await audit(due))!;
  expect(path.basename(written)).toMatch(new RegExp(`^${file}$`));
  expect(home.read(written)).toContain('Pass rate: 100%');
  expect(changes() !== '').toBe(isVisible);
});

test('log: none writes no log', async () => {
  const { home, audit, changes } = newCheckout({ log: 'none' });
  expect(await audit(false)).toBeNull();
  expect(changes()).toBe('');
  expect(fs.existsSync(`${home.paths.state}/logs`)).toBe(false);
});

test('an unattended audit leaves a log in SKILL.md where it is, and keeps its own', async () => {
  const { home, audit, changes } = newCheckout({ body: 'Ship it.\n\n## Assessment Log\n\nNothing yet.\n' });
  expect(await audit(true)).toContain(`${home.paths.state}/logs/`);
  expect(changes()).toBe('');
});

test('a skill that is only a link into a checkout counts as inside it', async () => {
  const { home, skill, audit, changes } = newCheckout();
  fs.renameSync(skill.folder, `${home.project}/ship`);
  const linked = home.skill('ship');
  fs.rmSync(linked.folder, { recursive: true });
  fs.symlinkSync(`${home.project}/ship`, linked.folder);
  home.git('add', '.');
  home.git('commit', '-qm', 'Move the skill');
  fs.rmSync(home.paths.transcripts, { recursive: true });
  for (const days of [3, 2, 1])
    home
      .session({ at: daysAgo(days) })
      .typed(linked)
      .reply('Done.')
      .save();
  expect(await audit(true)).toContain(`${home.paths.state}/logs/`);
  expect(changes()).toBe('');
});

test('of a state folder inside a work tree, git sees only the config', async () => {
  const { home, audit } = newCheckout({ log: 'auto' });
  home.git('init', '-q', home.paths.claude);
  await audit(true);
  const seen = home.git('-C', home.paths.claude, 'ls-files', '--others', '--exclude-standard', 'skill-health');
  expect(seen.trim()).toBe('skill-health/config.yaml');
});

test('an audit names a log that it wrote, even with --quiet, and not one that it left alone', async () => {
  const { home } = newCheckout();
  expect((await home.ok('audit', '--quiet')).stderr).toMatch(/^Wrote .*ship\/ASSESSMENTS\.md$/m);
  expect((await home.json('audit')).written).toEqual([]);
});

test('a write that is killed leaves nothing in the checkout, and the next one clears its draft', async () => {
  const { home, skill, changes } = newCheckout({ log: 'inline' });
  const killer = home.write(
    'kill.cjs',
    `const fs = require('node:fs'), rename = fs.renameSync;
    fs.renameSync = (from, to) => (to.endsWith('SKILL.md') ? process.kill(process.pid, 'SIGKILL') : rename(from, to));`,
  );
  const drafts = () => fs.readdirSync(`${home.project}/.git`).filter((name) => name.includes('draft'));
  await home.spawn(process.execPath, ['-r', killer, packageFile('dist', 'assess.js'), 'ship']);
  expect(drafts()).toHaveLength(1);
  expect(changes()).toBe('');
  await home.ok('assess', 'ship');
  expect(home.read(skill.file)).toContain('Pass rate: 100%');
  expect(drafts()).toEqual([]);
});
