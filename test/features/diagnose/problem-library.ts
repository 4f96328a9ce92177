import type { TranscriptWriter } from '../../../src/agents/claude/transcript/writer.ts';
import { HOUR } from '../../../src/core/base/time.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { openBudget } from '../../../src/engine/llm/budget.ts';
import { openModel } from '../../../src/engine/llm/model.ts';
import { assessSkill } from '../../../src/features/assess/assess.ts';
import { resolveAssessmentTarget } from '../../../src/features/assess/target.ts';
import { renderAssessment } from '../../../src/features/assess/view/assessment.ts';
import { daysAgo, newHome } from '../../support/home.ts';

export type Work = (session: TranscriptWriter) => unknown;

export const fenced = (command: string) => `Show what is waiting:\n\n\`\`\`bash\n${command}\n\`\`\`\n\nThen sum it up.`;
export const BROKEN = 'kubectl get jobs --oldest-first';
export const FIXED = 'kubectl get jobs';
export const breaks: Work = (session) => session.failedBash(BROKEN, 'error: unknown flag: --oldest-first');
export const works: Work = (session) => session.bash(FIXED, 'nightly 1/1');

export const refusesEdit =
  (reason: string): Work =>
  (session) =>
    session.tool(
      'Edit',
      { file_path: 'jobs.yaml', old_string: 'a', new_string: 'b' },
      `The user doesn't want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:\n${reason}`,
      { failed: true },
    );

/** A home with the skill `jobs` and no suite. Each run is a session of its own, an hour after the one before. */
export async function newProblemLibrary(body: string = fenced(BROKEN)) {
  const home = newHome();
  const workspace = await home.workspace();
  let skill = home.skill('jobs', { body });
  let at = daysAgo(20);
  const assess = async () => {
    await catchUp(workspace);
    const judge = openModel(workspace, { kind: 'none' }, openBudget(workspace, {}));
    return assessSkill(workspace, await resolveAssessmentTarget(workspace, 'jobs'), { judge });
  };
  return {
    home,
    workspace,
    file: `${skill.folder}/SKILL.md`,
    edit(newBody: string) {
      skill = home.skill('jobs', { body: newBody });
    },
    ran(times: number, work: Work) {
      for (let run = 0; run < times; run++) {
        at += HOUR;
        const session = home.session({ at }).typed(skill);
        work(session);
        session.reply('Summed up.').save();
      }
    },
    assess,
    problems: async () => (await assess()).problems,
    screen: async () => renderAssessment({ width: 200, colour: false, home: home.paths.home }, await assess()),
  };
}
