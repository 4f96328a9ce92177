import { parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import { formatCommand, pluralize } from '../../core/base/strings.ts';
import { DAY, formatLocalDate } from '../../core/base/time.ts';
import { tryOr } from '../../core/base/user-error.ts';
import { hasCabinetName } from '../../core/domain/cabinet-triage.ts';
import { type Finding, MAX_EVIDENCE_LINES } from '../../core/domain/finding.ts';
import { type Invocation, shortId } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { isWithin } from '../../core/system/paths.ts';
import { readText } from '../../core/system/read-text.ts';
import { runsAsCabinetMember } from '../../engine/catalog/cabinet-member.ts';
import { listAgentRuns, listInvocations } from '../../engine/store/invocations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { RECENT_DAYS } from './activity.ts';
import type { SkillAuditResult } from './audit-skill.ts';

/** The skills that a member says it always runs with. `standing-mandate` is a list or comma-separated text. */
function readMandate({ path }: Skill): string[] {
  // The member's assessment reports a file that cannot be read.
  const text = tryOr(null, () => readText(path)) ?? '';
  return tryOr([], () => String(parseFrontmatter(text).fields['standing-mandate'] ?? '').match(/[\w:-]+/g) ?? []);
}

function couldRunIn({ scope, owner, since }: Skill, { project, at }: Invocation): boolean {
  return at >= since && (scope !== 'project' || (project !== null && isWithin(owner, project)));
}

/** Finds sessions in which a skill in a member's mandate ran with other members, but without this one. */
export function missedActivationFindings({ store, now }: Workspace, installed: readonly Skill[]): Finding[] {
  const members = installed.filter(({ name, shadowedBy }) => hasCabinetName(name) && shadowedBy === null);
  if (members.length === 0) return [];
  const uses = listInvocations(store, { since: now() - RECENT_DAYS * DAY });
  const runs = [...uses, ...listAgentRuns(store)].filter(({ skill }) => hasCabinetName(skill));
  const cabinetSessions = new Set(runs.map(({ session }) => session));
  return members.flatMap((member): Finding[] => {
    const mandate = readMandate(member);
    const ownSessions = new Set(runs.filter(({ skill }) => skill === member.name).map(({ session }) => session));
    const due = uses.filter(
      (use) => mandate.includes(use.skill) && cabinetSessions.has(use.session) && couldRunIn(member, use),
    );
    const missed = due.filter(({ session }) => !ownSessions.has(session));
    if (member.off || !missed[0]) return [];
    const message = `Other members ran without it in ${missed.length} of ${pluralize(due.length, 'run')} that its standing-mandate names.`;
    const action = formatCommand('show', shortId(missed[0].id));
    const examples = missed.slice(0, MAX_EVIDENCE_LINES);
    const evidence = examples.map(({ id, skill, at }) => `Run ${shortId(id)} of ${skill}, ${formatLocalDate(at)}`);
    return [
      {
        kind: 'missed-activation',
        skill: member.name,
        path: member.path,
        count: missed.length,
        message,
        action,
        evidence,
      },
    ];
  });
}

/** Cabinet members with no run in the last 30 days, in which other members ran. */
export function inactiveMemberFindings(workspace: Workspace, results: readonly SkillAuditResult[]): Finding[] {
  const members = results.filter(({ target }) => runsAsCabinetMember(workspace, target));
  const activeCount = members.filter(({ activity }) => activity.recent > 0).length;
  const message = `It has no run in the last 30 days, in which ${pluralize(activeCount, 'other member')} ran.`;
  return members.flatMap(({ target: { skill }, activity }): Finding[] => {
    if (!skill || skill.off || activity.recent > 0 || activeCount === 0) return [];
    const { name, path } = skill;
    return [{ kind: 'never-activated', skill: name, path, message, action: null, evidence: [path] }];
  });
}
