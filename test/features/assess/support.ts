import type { SampleSkill, TranscriptWriterOptions } from '../../../src/agents/claude/transcript/writer.ts';
import { HOUR } from '../../../src/core/base/time.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { openBudget } from '../../../src/engine/llm/budget.ts';
import { openModel } from '../../../src/engine/llm/model.ts';
import { assessSkill } from '../../../src/features/assess/assess.ts';
import type { AssessOptions } from '../../../src/features/assess/options.ts';
import { resolveAssessmentTarget } from '../../../src/features/assess/target.ts';
import { daysAgo, newHome } from '../../support/home.ts';

export const ROUNDS = { id: 'rounds', text: 'Reports the rounding', check: { says: 'ROUNDED' } };

/** A home with the skill `round` and a suite for it. Each made-up run comes an hour after the one before. */
export async function newLibrary(assertions: object[] = [ROUNDS], config?: object) {
  const home = newHome();
  if (config) home.write(home.paths.config, config);
  const skill = home.skill('round');
  home.write(`${home.paths.state}/assertions/round.yaml`, { assertions });
  const workspace = await home.workspace();
  let at = daysAgo(20);
  const nextHour = () => {
    at += HOUR;
    return at;
  };
  const session = (options: Partial<TranscriptWriterOptions> = {}) => home.session({ at: nextHour(), ...options });
  return {
    home,
    skill,
    workspace,
    session,
    nextHour,
    /** `+` is a run that meets `ROUNDS`. */
    ran(runs: string, which: SampleSkill = skill, options: Partial<TranscriptWriterOptions> = {}) {
      for (const run of runs)
        session(options)
          .typed(which)
          .reply(run === '+' ? 'ROUNDED, privately.' : 'Looks fine.')
          .save();
    },
    async assess(options: Partial<AssessOptions> & { name?: string; command?: string; capUsd?: number } = {}) {
      const { name = 'round', command, capUsd } = options;
      await catchUp(workspace);
      const judge = openModel(
        workspace,
        command ? { kind: 'command', command } : { kind: 'none' },
        openBudget(workspace, { capUsd }),
      );
      return assessSkill(workspace, await resolveAssessmentTarget(workspace, name), { judge, ...options });
    },
  };
}

export const kindsOf = ({ findings }: { findings: readonly { kind: string }[] }) => findings.map(({ kind }) => kind);
