import fs from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import type { SampleSkill, TranscriptWriterOptions } from '../../../src/agents/claude/transcript/writer.ts';
import { shellQuote } from '../../../src/core/base/strings.ts';
import { MINUTE } from '../../../src/core/base/time.ts';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { openSqlite } from '../../../src/engine/store/sqlite.ts';
import { type AuditOptions, runAudit } from '../../../src/features/audit/audit.ts';
import { renderAudit } from '../../../src/features/audit/view/terminal.ts';
import { daysAgo, type Home, newHome } from '../../support/home.ts';

export const ROUNDS = { id: 'rounds', text: 'Reports the rounding', check: { says: 'ROUNDED' } };

/** A home to audit. Its config is read anew for each audit. */
export function newLibrary(home: Home = newHome()) {
  let at = daysAgo(10);
  return {
    home,
    skill(name: string, suite?: object | string, options: Parameters<typeof home.skill>[1] = {}) {
      const skill = home.skill(name, { description: `Use when ${name.replaceAll('-', '')}`, ...options });
      if (suite) home.write(`${skill.folder}/assertions.yaml`, suite);
      return skill;
    },
    /** Installs a version of the plugin `kit`, which has two skills. */
    plugin(version: string, body?: string) {
      const installPath = `${home.claude}/plugins/cache/shop/kit/${version}`;
      const plugins = { 'kit@shop': [{ scope: 'user', installPath }] };
      home.write(`${home.claude}/plugins/installed_plugins.json`, { version: 2, plugins });
      home.write(home.paths.settings, { enabledPlugins: { 'kit@shop': true } });
      return ['polish', 'sand'].map((name) => ({
        ...home.skill(name, { body, root: `${installPath}/skills` }),
        name: `kit:${name}`,
      }));
    },
    /** `+` is a run that meets `ROUNDS`. */
    ran(skill: SampleSkill, runs: string, options: Partial<TranscriptWriterOptions> = {}) {
      for (const run of runs) {
        at += MINUTE;
        home
          .session({ at, ...options })
          .typed(skill)
          .reply(`${skill.name}: ${run === '+' ? 'ROUNDED.' : 'Looks fine.'}`)
          .save();
      }
    },
    async audit({ inDays = 0, ...options }: AuditOptions & { inDays?: number } = {}) {
      const workspace = await home.workspace(() => daysAgo(-inDays));
      await catchUp(workspace);
      const result = await runAudit(workspace, options);
      if (!result.ran) throw new Error(`The audit did not run: ${result.why}`);
      const { audit, reports } = result;
      return {
        ...audit,
        reports,
        screen: (all = false) =>
          renderAudit({ width: 300, colour: false, home: home.dir }, audit, reports, { quiet: false, all }),
        told: audit.findings.map(({ kind, skill }) => (skill === undefined ? kind : `${kind} ${skill}`)),
        of: (name: string) => audit.skills.find((skill) => skill.name === name)!.assessment!,
      };
    },
    /** Runs a command of a report as it is written, in a shell, from a folder of no project. */
    async follow(command: string) {
      const define = `skill-health() { node ${shellQuote(packageFile('dist/skill-health.js'))} "$@"; }`;
      const { code, stdout, stderr } = await home.spawn('bash', ['-c', `${define}; ${command}`], { cwd: home.tmp });
      return { code, output: `${stdout}${stderr}`.replace(/\s+/g, ' ') };
    },
    /** A judge that finds every assertion met at 10 cents a call, and a list of its prompts. */
    judge() {
      const log = home.write('judged.jsonl', '');
      const script = home.write(
        'judge.cjs',
        `const fs = require('fs');
        const { prompt, schema } = JSON.parse(fs.readFileSync(0, 'utf8'));
        fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(prompt) + '\\n');
        const ids = ['clear', 'activation-accuracy'].filter((id) => JSON.stringify([prompt, schema]).includes(id));
        const grades = ids.map((id) => ({ id, critique: 'Fine.', quote: null, outcome: 'met' }));
        console.log(JSON.stringify({ grades, costUsd: 0.1 }));`,
      );
      return { command: `node '${script}'`, prompts: () => home.read(log).split('\n').filter(Boolean) };
    },
  };
}

export const MARKUP = `</style></script><img src=x onerror="alert(1)">'|[link](https://example.com)`;

/** A library in which a skill's name, its assertion and its replies are all markup. */
export function unrulyLibrary() {
  const library = newLibrary();
  const text = `Avoids ${MARKUP}\u001b]0;title\u0007\n# Heading`;
  const skill = library.skill('<b>a|b', { assertions: [{ id: 'plain', text, check: { not: { says: 'img.*' } } }] });
  for (let run = 0; run < 5; run++)
    library.home.session().prompt('Go').called(skill).reply(`Said ${MARKUP} \u001b[2J`).save();
  return library;
}

export type TriageRow = [member: string, title: string, file: string | null, status: string];

export function newCabinet() {
  const library = newLibrary();
  const { home } = library;
  for (const name of ['qa', 'security'])
    library.skill(`cabinet-${name}`, undefined, { front: 'user-invocable: false\ntopics: [flaky tests]\n' });
  for (const day of [1, 2, 3]) {
    home
      .session({ at: daysAgo(day) })
      .prompt('Audit')
      .delegate('cabinet-qa', 'Check the tests', (agent) => agent.reply('One finding.'))
      .reply('Audited.')
      .save();
  }
  const database = (rows: TriageRow[], { column = 'cabinet_member', file = `${home.project}/pib.db` } = {}) => {
    const db = openSqlite(file, {});
    db.pragma('journal_mode = wal');
    db.exec(`create table audit_findings (id text, ${column} text, title text, file text, triage_status text)`);
    for (const row of rows) db.prepare('insert into audit_findings values (null, ?, ?, ?, ?)').run(row);
    return db;
  };
  return { ...library, database };
}

/**
 * Tests may run as root, whom no folder refuses. So the folder is moved away, and opening it fails as on macOS.
 * Returns a function that allows it again.
 */
export function deny(folder: string) {
  const open = fs.opendirSync;
  const spy = vi.spyOn(fs, 'opendirSync').mockImplementation((place) => {
    if (String(place).startsWith(folder)) throw Object.assign(new Error('Not permitted'), { code: 'EPERM' });
    return open(place);
  });
  onTestFinished(() => spy.mockRestore());
  fs.renameSync(folder, `${folder}-hidden`);
  return () => {
    spy.mockRestore();
    fs.renameSync(`${folder}-hidden`, folder);
  };
}
