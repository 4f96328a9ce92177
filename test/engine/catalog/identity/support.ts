import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { SampleSkill } from '../../../../src/agents/claude/transcript/writer.ts';
import { HOUR } from '../../../../src/core/base/time.ts';
import { listOwnInvocations } from '../../../../src/engine/catalog/identity/own-records.ts';
import { resolveSkill } from '../../../../src/engine/catalog/resolve-skill.ts';
import { catchUp } from '../../../../src/engine/ingest/catch-up.ts';
import { buildUsageReport } from '../../../../src/features/usage/report.ts';
import { daysAgo, newHome } from '../../../support/home.ts';

/** A text of 60 words that shares no two neighbours with that of another topic. */
export const textOn = (topic: string) => Array.from({ length: 30 }, (_, step) => `${topic} step${step}`).join(' ');

/** A home whose projects can be moved about. Folders are given from the home folder, and `shop` is the current one. */
export async function newMachine() {
  const home = newHome();
  const at = (place: string) => path.resolve(home.dir, place);
  const opened = await home.workspace();
  let time = daysAgo(10);
  const git = (folder: string, ...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: at(folder),
      env: home.env,
      stdio: 'pipe',
    });
  const sync = async (cwd = 'shop') => {
    const workspace = { ...opened, paths: { ...opened.paths, cwd: at(cwd) } };
    await catchUp(workspace);
    return workspace;
  };
  const session = (cwd: string, version?: string) => {
    time += HOUR;
    return home.session({ cwd: /^[a-z]:/i.test(cwd) ? cwd : at(cwd), at: time, version });
  };
  return {
    home,
    at,
    git,
    sync,
    session,
    /** Installs a skill in a project, or with `.` as the user's own. */
    skill: (project: string, name: string, body = textOn(name)) =>
      home.skill(name, { root: at(`${project}/.claude/skills`), body }),
    command(project: string, name: string, body = textOn(name)): SampleSkill {
      home.write(`${project}/.claude/commands/${name}.md`, `${body}\n`);
      return { name, body: `${body}\n` };
    },
    /** A skill as it ran from a folder that need not exist. */
    copyIn: (project: string, name: string, body = textOn(name)): SampleSkill => ({
      name,
      body: `${body}\n`,
      folder: at(`${project}/.claude/skills/${name}`),
    }),
    commit(folder: string) {
      for (const args of [
        ['init', '-q'],
        ['add', '-A'],
        ['commit', '-qm', `Start ${folder}`],
      ])
        git(folder, ...args);
    },
    move: (from: string, to: string) => fs.renameSync(at(from), at(to)),
    remove: (place: string) => fs.rmSync(at(place), { recursive: true }),
    ran: (skill: SampleSkill, cwd = 'shop', version?: string) =>
      session(cwd, version).typed(skill).reply('Done.').save(),
    /** The usage report, a line for each skill. */
    async usage(cwd = 'shop', allProjects = false) {
      const { report } = await buildUsageReport(await sync(cwd), { allProjects });
      return [
        ...[...report.active, ...report.stale].map(({ skill, count }) => `${skill} used ${count}`),
        ...report.dead.map(({ skill, reason }) => `${skill} ${reason === 'unexplained-uses' ? reason : 'dead'}`),
        ...report.orphans.map(({ skill, count }) => `${skill} orphan ${count}`),
      ].sort();
    },
    /** The invocations of the skill that a name means in a folder. */
    async history(name: string, cwd = 'shop') {
      const workspace = await sync(cwd);
      return listOwnInvocations(workspace.store, await resolveSkill(workspace, name));
    },
  };
}
