import fs from 'node:fs';
import { parseServerTool } from '../../agents/registry/tools.ts';
import { DAY } from '../../core/base/time.ts';
import { withoutPluginPrefix } from '../../core/domain/invocation.ts';
import type { SkillIdentity, SkillIndex } from '../../engine/catalog/identity/types.ts';
import { readInstalledBody } from '../../engine/catalog/installed-body.ts';
import { loadRevisionBody } from '../../engine/store/revisions.ts';
import type { Store } from '../../engine/store/store.ts';
import { listSkillCommands } from './commands.ts';
import type { PastRequest, RequestHistory } from './request-history.ts';
import { listStems } from './words.ts';

/** How much of a body stands in for a description that is not known. */
const OPENING_LENGTH = 300;
/** How long after its last run a skill that is not installed is taken to have been there. */
const LINGERS = 14 * DAY;
/** After this many runs, a command that none of them began with is no part of the usual job. */
const TELLING_RUNS = 5;
const QUOTED = /(?<![\p{L}\d])["'](\S[^"\n]{1,80}?)["'](?![\p{L}\d])|[“«「『]([^”»」』\n]{2,80})[”»」』]/gu;

/** What a skill's job looks like in a prompt and in the commands that answer it. */
export interface SkillProfile {
  readonly identity: SkillIdentity;
  readonly nameStems: ReadonlySet<string>;
  /** The stems of its name and description. */
  readonly stems: ReadonlySet<string>;
  /** The phrases that its description gives in quotes. */
  readonly triggers: readonly string[];
  /** The commands in its text that mark its job. */
  readonly commands: ReadonlySet<string>;
  /** Those of them that are the job itself: its own scripts, those that most of its runs use, and those that it is described by. */
  readonly mainCommands: ReadonlySet<string>;
  /** When its file last changed. */
  readonly editedAt: number;
  wasOffered(request: PastRequest): boolean;
}

function readBody(store: Store, { skill, uses }: SkillIdentity): string {
  if (skill) return readInstalledBody(skill);
  const last = uses.find(({ revision }) => revision);
  return (last?.revision && loadRevisionBody(store, last.skill, last.revision)) || '';
}

/** It was removed, switched off or hidden from the model. In a history from another machine, nothing is installed. */
export function isWithdrawn({ skill, kind, uses }: SkillIdentity): boolean {
  if (skill) return skill.off || !skill.modelInvocable;
  return kind !== 'built-in' && uses.some(({ project }) => project !== null && fs.existsSync(project));
}

/** A session's listing decides. Older clients record none, and then the skill's place and age do. */
function createOfferTest(
  index: SkillIndex,
  identity: SkillIdentity,
  own: readonly PastRequest[],
): SkillProfile['wasOffered'] {
  const { skill, names, kind, project, uses } = identity;
  const listedAs = [...names, ...(skill?.qualifiedName ? [skill.qualifiedName] : [])];
  const from = Math.min(skill?.since ?? Number.POSITIVE_INFINITY, own[0]?.at ?? Number.POSITIVE_INFINITY);
  const until = skill ? Number.POSITIVE_INFINITY : (uses[0]?.lastAt ?? 0) + LINGERS;
  const isEverywhere = kind !== 'project' && (kind !== 'unknown' || project === null);
  return ({ listings, at, project: folder }) =>
    (listings.length > 0
      ? listings.some((listed) => listedAs.some((name) => listed.has(name)))
      : at >= from && at <= until && !skill?.conditional) &&
    (isEverywhere || (project !== null && folder !== null && index.isInProject(project, folder)));
}

export function buildSkillProfile(
  store: Store,
  index: SkillIndex,
  history: RequestHistory,
  identity: SkillIdentity,
): SkillProfile {
  const { name, skill, key } = identity;
  const text = readBody(store, identity);
  const description = skill?.description ?? text.slice(0, OPENING_LENGTH);
  const nameStems = listStems(withoutPluginPrefix(name));
  const stems = new Set([...nameStems, ...listStems(description)]);
  const { names, scripts } = listSkillCommands(name, text, history.commands);
  const own = history.withLoaded(key);
  const countOwn = (command: string): number => own.filter(({ commands }) => commands.includes(command)).length;
  const isAside = (command: string): boolean => own.length >= TELLING_RUNS && countOwn(command) === 0;
  const commands = names.filter((command) => !isAside(command));
  const spokenOf = skill ? stems : nameStems;
  const isMain = (command: string): boolean =>
    scripts.includes(command) ||
    countOwn(command) >= Math.max(2, own.length / 2) ||
    [...listStems(parseServerTool(command)?.tool ?? command.replace(/^.* /, ''))].some((stem) => spokenOf.has(stem));
  return {
    identity,
    nameStems,
    stems,
    triggers: skill ? Array.from(description.matchAll(QUOTED), ([, plain, curly]) => plain ?? curly ?? '') : [],
    commands: new Set(commands),
    mainCommands: new Set(commands.filter(isMain)),
    editedAt: (skill && fs.statSync(skill.path, { throwIfNoEntry: false })?.mtimeMs) ?? 0,
    wasOffered: createOfferTest(index, identity, own),
  };
}
