import { describe, expect, test } from 'vitest';
import { locateSkill } from '../../../src/engine/catalog/locate-skill.ts';
import { resolveSkill } from '../../../src/engine/catalog/resolve-skill.ts';
import { openJudge } from '../../../src/engine/llm/open-judge.ts';
import { assessSkill } from '../../../src/features/assess/assess.ts';
import { resolveAssessmentTarget } from '../../../src/features/assess/target.ts';
import { renderAssessment } from '../../../src/features/assess/view/assessment.ts';
import { diagnoseAllSkills } from '../../../src/features/diagnose/diagnose-all.ts';
import { renderOverview } from '../../../src/features/diagnose/view/overview.ts';
import { undoFix } from '../../../src/features/fix/apply-and-undo.ts';
import { loadFixSubject } from '../../../src/features/fix/skill-to-fix.ts';
import { diffSkill } from '../../../src/features/history/diff-skill.ts';
import { buildUsageReport } from '../../../src/features/usage/report.ts';
import { loadInstalledSkills } from '../../../src/features/usage/retire/installed-skills.ts';
import { planRetirement } from '../../../src/features/usage/retire/plan.ts';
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

describe('that the project cannot be read is said by', () => {
  const terminal = { width: 300, colour: false, home: '' };
  async function deniedProject() {
    const { home, project } = await auditedProject();
    deny(project);
    return home.workspace();
  }

  test("the skill's assessment, which is not stored", async () => {
    const workspace = await deniedProject();
    const { judge } = openJudge(workspace, { judge: 'none' });
    const assessment = await assessSkill(workspace, await resolveAssessmentTarget(workspace, 'close'), { judge });
    const screen = renderAssessment(terminal, assessment);
    expect(screen).toMatch(/its project cannot be read.*Documents\/ledger.*Give your user permission/s);
    expect(screen).not.toContain('not installed');
    expect(workspace.store.statement('select count(*) from assessments').pluck().get()).toBe(1);
  });

  const NO_PERMISSION = /no permission to read \S.*ledger/;

  test('fix, as the reason that it cannot write or undo', async () => {
    const workspace = await deniedProject();
    const target = await resolveSkill(workspace, 'close');
    expect(loadFixSubject(workspace.store, target, [], null).readOnly?.cause).toMatch(
      /ledger, .*no permission to read/,
    );
    expect(() => undoFix(workspace, target)).toThrow(NO_PERMISSION);
  });

  test('diff, when it needs the files', async () => {
    const workspace = await deniedProject();
    const diff = diffSkill(workspace, await resolveSkill(workspace, 'close'), [], { from: 'HEAD' });
    await expect(diff).rejects.toThrow(NO_PERMISSION);
  });

  test('retire', async () => {
    const workspace = await deniedProject();
    const plan = planRetirement(workspace, await loadInstalledSkills(workspace, ['close']), 'close', {});
    await expect(plan).rejects.toThrow(NO_PERMISSION);
  });

  test("any command that needs the skill's folder", async () => {
    await expect(locateSkill(await deniedProject(), 'close')).rejects.toThrow(NO_PERMISSION);
  });

  test('the overview', async () => {
    const skills = await diagnoseAllSkills(await deniedProject());
    expect(renderOverview(terminal, skills, [])).toMatch(/close .* project cannot be read/);
  });

  test('the usage of all projects, which lists no orphan', async () => {
    const { report, problems } = await buildUsageReport(await deniedProject(), { allProjects: true });
    expect([report.orphans, problems]).toEqual([[], [expect.stringMatching(/no permission to read .*ledger/)]]);
  });
});
