import { localDay } from '../../core/base/time.ts';
import { command, counted } from '../../core/base/wording.ts';
import type { DeadSkill, UsageReport, UsedSkill } from '../usage/usage.ts';
import { DEAD_ADVICE, retireCommand } from '../usage/usage-advice.ts';
import type { Found } from './finding.ts';
import type { Subject } from './subject.ts';

function costOf(listingTokens: number): string[] {
  return listingTokens > 0 ? [`About ${counted(listingTokens, 'token')} in every session`] : [];
}

function aboutDead(dead: DeadSkill, subject: Subject, watched: string): Found | null {
  const { reason, detail, path, scope, listingTokens } = dead;
  const found = { ...subject.about, listingTokens, evidence: [watched, ...costOf(listingTokens)] };
  if (reason === 'fails-to-load')
    return { ...found, kind: reason, message: `${detail}`, action: command('lint', path), evidence: [path] };
  // A plugin's skills come and go together, so only a plugin that is wholly idle is worth a decision.
  if (scope === 'plugin') return null;
  if (reason === 'too-new')
    return {
      ...found,
      kind: reason,
      message: 'Look again after more sessions.',
      action: command('usage', '--all-projects'),
    };
  if (reason === 'shadowed') {
    const message = `Claude Code loads ${detail} in its place.`;
    return { ...found, kind: reason, message, action: retireCommand(dead), evidence: [`Hidden: ${path}`] };
  }
  const caution = reason === 'never-offered' ? ' If you want it, look for it in /skills where it should load.' : '';
  const message = `${DEAD_ADVICE[reason].meaning.replace(/^./, (first) => first.toUpperCase())}.${caution}`;
  return { ...found, kind: reason === 'description-dropped' ? reason : 'dead', message, action: subject.retire };
}

function aboutStale({ count, lastAt, ageDays, listingTokens }: UsedSkill, subject: Subject): Found {
  return {
    ...subject.about,
    kind: 'stale',
    message: `Last used ${counted(ageDays, 'day')} ago.`,
    action: subject.retire,
    evidence: [`${counted(count, 'use')} in all, the last on ${localDay(lastAt)}`, ...costOf(listingTokens)],
    listingTokens,
  };
}

/** Skills that are not installed, such as those that come with Claude Code, need no decision and have no finding. */
export function usageFindings(usage: UsageReport, subjectAt: (path: string) => Subject | null): Found[] {
  const { from, sessions } = usage.observed;
  const breadth = usage.team ? `on ${counted(usage.team.machines, 'machine')}` : `in ${counted(sessions, 'session')}`;
  const watched = `No use ${breadth}${from === null ? '' : ` since ${localDay(from)}`}`;
  const about = <T extends { readonly path: string }>(
    skills: readonly T[],
    find: (skill: T, subject: Subject) => Found | null,
  ): Found[] =>
    skills.flatMap((skill) => {
      const subject = subjectAt(skill.path);
      return (subject && find(skill, subject)) ?? [];
    });
  const stale = usage.stale.filter(({ scope }) => scope !== 'plugin');
  return [
    ...about(usage.dead, (dead, subject) => aboutDead(dead, subject, watched)),
    ...about(stale, aboutStale),
    ...usage.idlePlugins.map(
      ({ plugin, skills, listingTokens }): Found => ({
        ...{ kind: 'idle-plugin', skill: null, path: null, uses: 0, identity: plugin, listingTokens },
        message: `${plugin} has ${counted(skills, 'skill')}, never invoked.`,
        action: command('retire', plugin, '--plugin'),
        evidence: [watched, ...costOf(listingTokens)],
      }),
    ),
  ];
}
