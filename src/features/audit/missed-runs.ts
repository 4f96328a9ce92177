import { parseFrontmatter } from '../../agents/claude/frontmatter.ts';
import { DAY, localDay } from '../../core/base/time.ts';
import { command, counted } from '../../core/base/wording.ts';
import { type Invocation, shortId } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { isCabinetMember } from '../../core/domain/triage.ts';
import { isWithin } from '../../core/system/paths.ts';
import { readText } from '../../core/system/read-text.ts';
import { listAgentRuns, listInvocations } from '../../engine/store/invocations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { RECENT_DAYS } from './activity.ts';
import type { Found } from './finding.ts';
import type { Subject } from './subject.ts';

const MAX_EVIDENCE = 3;

/** The skills in whose runs it says that it always takes part, as a list or with commas. */
function mandateOf({ path }: Skill): string[] {
  try {
    return String(parseFrontmatter(readText(path) ?? '').fields['standing-mandate'] ?? '').match(/[\w:-]+/g) ?? [];
  } catch {
    // The member's own assessment meets the same fault, and reports it.
    return [];
  }
}

function couldRunIn({ scope, owner, since }: Skill, { project, at }: Invocation): boolean {
  return at >= since && (scope !== 'project' || (project !== null && isWithin(owner, project)));
}

/** A run that did not happen leaves no record, but a session that called the other members for its mandate does. */
export function missedRuns(
  { store, now }: Workspace,
  installed: readonly Skill[],
  subjectAt: (path: string) => Subject | null,
): Found[] {
  const members = installed.filter(({ name, shadowedBy }) => isCabinetMember(name) && shadowedBy === null);
  if (members.length === 0) return [];
  const uses = listInvocations(store, { since: now() - RECENT_DAYS * DAY });
  const runs = [...uses, ...listAgentRuns(store)].filter(({ skill }) => isCabinetMember(skill));
  const convened = new Set(runs.map(({ session }) => session));
  return members.flatMap((member): Found[] => {
    const mandate = mandateOf(member);
    const attended = new Set(runs.filter(({ skill }) => skill === member.name).map(({ session }) => session));
    const due = uses.filter(
      (use) => mandate.includes(use.skill) && convened.has(use.session) && couldRunIn(member, use),
    );
    const missed = due.filter(({ session }) => !attended.has(session));
    const subject = subjectAt(member.path);
    if (!subject || !missed[0]) return [];
    return [
      {
        ...subject.about,
        kind: 'missed-activation',
        message: `Other members ran without it in ${missed.length} of ${counted(due.length, 'run')} that its standing-mandate names.`,
        action: command('show', shortId(missed[0].id)),
        evidence: missed
          .slice(0, MAX_EVIDENCE)
          .map(({ id, skill, at }) => `Run ${shortId(id)} of ${skill}, ${localDay(at)}`),
      },
    ];
  });
}
