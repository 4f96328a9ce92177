import type { SampleSkill, TranscriptWriterOptions } from '../../../src/agents/claude/transcript/writer.ts';
import { MINUTE } from '../../../src/core/base/time.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { type AuditOptions, runAudit } from '../../../src/features/audit/audit.ts';
import { daysAgo, newHome } from '../../support/home.ts';

export const ROUNDS = { id: 'rounds', text: 'Reports the rounding', check: { says: 'ROUNDED' } };

/** A home to audit. Its config is read anew for each audit. */
export function newLibrary() {
  const home = newHome();
  let at = daysAgo(10);
  return {
    home,
    skill(name: string, suite?: object | string, options: Parameters<typeof home.skill>[1] = {}) {
      const skill = home.skill(name, { description: `Use when ${name.replaceAll('-', '')}`, ...options });
      if (suite) home.write(`${skill.folder}/assertions.yaml`, suite);
      return skill;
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
    async audit(options: AuditOptions = {}) {
      const workspace = await home.workspace();
      await catchUp(workspace);
      const result = await runAudit(workspace, options);
      if (!result.ran) throw new Error(`The audit did not run: ${result.why}`);
      const { audit, reports } = result;
      return {
        ...audit,
        reports,
        told: audit.findings.map(({ kind, skill }) => (skill === undefined ? kind : `${kind} ${skill}`)),
        of: (name: string) => audit.skills.find((skill) => skill.name === name)!.assessment!,
      };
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
