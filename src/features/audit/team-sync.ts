import { describeUserError } from '../../core/base/user-error.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { TeamAudit, TeamPassRate, TeamUses } from '../../core/domain/team.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { parseTeamUrl, type TeamServerAddress } from '../team/address.ts';

export interface AuditTeamSync {
  /** Everyone's use, when it was asked for and the server answers. */
  uses(skills: readonly Skill[]): Promise<TeamUses | undefined>;
  /** Pushes, so call it after grading. Null when no server is set. */
  finish(installed: readonly Skill[]): Promise<TeamAudit | null>;
}

/** An audit's calls to the team's server. After the first failure, the audit goes on without the server. */
export function createAuditTeamSync(workspace: Workspace, wanted: boolean): AuditTeamSync {
  const { paths } = workspace;
  let warning: string | null = null;
  const attempt = async <T>(loss: string, work: (address: TeamServerAddress) => Promise<T>): Promise<T | undefined> => {
    try {
      return warning === null ? await work(parseTeamUrl(paths)) : undefined;
    } catch (error) {
      warning = `${loss} ${describeUserError(error)}`;
      return undefined;
    }
  };
  return {
    async uses(skills) {
      if (!wanted) return undefined;
      const { fetchTeamUses } = await import('../team/uses.ts');
      return attempt('This audit is of this machine alone.', (address) => fetchTeamUses(workspace, address, skills));
    },
    async finish(installed) {
      if (paths.teamUrl === null) return null;
      const { pushToTeam } = await import('../team/push.ts');
      const { fetchTeamPassRates } = await import('../team/pass-rates.ts');
      const push = await attempt('This audit was not pushed.', (address) => pushToTeam(workspace, address));
      const read = (address: TeamServerAddress): Promise<TeamPassRate[]> =>
        fetchTeamPassRates(workspace, address, installed);
      const passRates = wanted ? await attempt("The team's pass rates are missing.", read) : undefined;
      return { pushed: push ? push.added + push.updated : null, passRates: passRates ?? [], warning };
    },
  };
}
