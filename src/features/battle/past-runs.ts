import { addTokens, NO_TOKENS, type Tokens } from '../../core/domain/execution.ts';
import type { Contender } from '../../core/domain/trial.ts';
import { loadSkillIndex, toIndexedSkill } from '../../engine/catalog/identity/load-skill-index.ts';
import { listOwnInvocations } from '../../engine/catalog/identity/own-records.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { PastRuns } from '../../engine/trials/estimate-cost.ts';
import { loadRunSummaries } from '../diagnose/run-summaries.ts';

const RECENT_RUNS = 20;

/** The tokens of the installed contenders' latest real runs. A contender with none is left out. */
export async function loadPastRuns(workspace: Workspace, contenders: readonly Contender[]): Promise<PastRuns> {
  const installed = contenders.filter(({ installedAs }) => installedAs !== null);
  if (installed.length === 0) return new Map();
  const index = await loadSkillIndex(workspace);
  return new Map(
    installed.flatMap(({ name, file }) => {
      const skill = index.installed.find((each) => each.path === file);
      const latest = skill ? listOwnInvocations(workspace.store, toIndexedSkill(index, skill)) : [];
      const runs = [...loadRunSummaries(workspace, latest.slice(0, RECENT_RUNS)).values()]
        .filter(({ ended, ownSpending }) => ended !== 'running' && ownSpending.length > 0)
        .map(({ ownSpending }) => ownSpending.reduce<Tokens>(addTokens, NO_TOKENS));
      return runs.length > 0 ? [[name, runs] as const] : [];
    }),
  );
}
