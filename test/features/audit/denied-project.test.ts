import { expect, test } from 'vitest';
import { pretendPlatform } from '../../support/platform.ts';
import { deny, newLibrary, ROUNDS } from './support.ts';

async function auditedProject() {
  const library = newLibrary();
  const project = `${library.home.dir}/Documents/ledger`;
  const skill = library.skill('close', { assertions: [ROUNDS] }, { root: `${project}/.claude/skills` });
  library.ran(skill, '------', { cwd: project });
  return { ...library, project, before: await library.audit() };
}

test('a project that may not be read is reported with its remedy, and its skills are not called removed', async () => {
  const { audit, project } = await auditedProject();
  deny(project);
  pretendPlatform('darwin');
  const { told, rows, screen } = await audit();
  expect([told, rows]).toEqual([['project-denied'], []]);
  expect(screen().replace(/\s+/g, ' ')).toMatch(/no permission to read \S.*Documents\/ledger.*Full Disk Access/);
});

test('its findings are neither resolved meanwhile nor new afterwards', async () => {
  const { audit, project, before } = await auditedProject();
  const allow = deny(project);
  const { resolved } = await audit();
  allow();
  const { findings } = await audit();
  expect(before.findings).not.toEqual([]);
  expect([resolved, findings.map(({ key, isNew }) => [key, isNew])]).toEqual([
    [],
    before.findings.map(({ key }) => [key, false]),
  ]);
});

test('a skill of the same name and text elsewhere does not inherit its runs', async () => {
  const { audit, project, skill } = await auditedProject();
  deny(project);
  skill('close');
  expect((await audit()).skills).toEqual([]);
});
