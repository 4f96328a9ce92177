import { nameAgent } from '../../agents/registry/agents.ts';
import { pluralize, shellQuote } from '../../core/base/strings.ts';
import type { IndirectUse } from '../../core/domain/indirect-use.ts';
import { canRetire, type DeadReason, type DeadSkill, type ListedSkill } from './types.ts';

interface DeadSkillAdvice {
  /** Completes "never invoked: ...". */
  readonly meaning: string;
  /** `target` is a skill's name, ready for a shell, or a placeholder. `retire` completes "If you don't need it, ...". */
  readonly action: (target: string, retire: string) => string;
}

export const DEAD_ADVICE: Readonly<Record<DeadReason, DeadSkillAdvice>> = {
  shadowed: {
    meaning: 'another copy with the same name is loaded in its place',
    action: (_target, retire) => `Rename its folder or file to use both. If you do not want this copy, ${retire}.`,
  },
  'fails-to-load': {
    meaning: 'Claude Code cannot load it as written',
    action: (target) => `Fix the problem, then type /${target} to try it. \`skill-health lint\` checks the files.`,
  },
  'unexplained-uses': {
    meaning: 'a skill of this name ran with another text, from a place that is gone, and may have been this one',
    action: () => 'Keep it for now. `skill-health history` lists those runs, and `skill-health show <id>` opens one.',
  },
  'manual-only': {
    meaning: 'only you can start it, and you have not typed it',
    action: (_target, retire) =>
      `It costs no tokens. To let the model use it, remove disable-model-invocation or the setting that bars it. ` +
      `If you have forgotten it, ${retire}.`,
  },
  'description-dropped': {
    meaning: 'the model was shown its name without the description, so it had little chance',
    action: () =>
      'Claude Code drops descriptions when the listing is over budget. Retire other skills, shorten long ' +
      'descriptions or raise skillListingBudgetFraction. If skillOverrides makes it name-only, remove that.',
  },
  'offered-not-chosen': {
    meaning: 'the model saw its description and never picked it',
    action: (target, retire) =>
      `If you had work for it, make the description say when to use it, and test that with ` +
      `\`skill-health triggers ${target}\`. If not, ${retire}.`,
  },
  'too-new': {
    meaning: 'it was installed too recently to tell',
    action: () => 'Leave it for now, and look again after some more sessions.',
  },
  'never-offered': {
    meaning: 'no recorded session listed it to the model',
    action: () =>
      'Start Claude Code where it should load and look for it in /skills. A project skill is listed only in its ' +
      "project. A package's skill, or one with `paths:`, is listed only after the model reads a file that it applies to.",
  },
  'no-evidence': {
    meaning: 'the history does not show whether the model was offered it',
    action: () =>
      'Only transcripts of Claude Code 2.1.101 or later record that. Look again once there are some, or judge by ' +
      'whether you still need it.',
  },
};

/** For a skill that Claude Code does not load, where the usual advice is about Claude Code. */
function findOtherAgentAdvice(entry: DeadSkill): Partial<DeadSkillAdvice> {
  if (canRetire(entry)) return {};
  const agent = nameAgent(entry.agents?.[0] ?? '');
  const advice: Partial<Record<DeadReason, Partial<DeadSkillAdvice>>> = {
    'fails-to-load': {
      meaning: `${agent} cannot load it as written`,
      action: () => 'Fix the problem. `skill-health lint <path>` checks the files.',
    },
    'manual-only': { action: (_target, retire) => `It costs no tokens. If you have forgotten it, ${retire}.` },
    'description-dropped': {
      action: () => `Look for a setting of ${agent} that leaves descriptions out, or list fewer skills.`,
    },
    'offered-not-chosen': {
      action: (_target, retire) =>
        `If you had work for it, make the description say when to use it. If not, ${retire}.`,
    },
    'never-offered': { action: () => `Start ${agent} where it should load, and look for it among the skills there.` },
    'no-evidence': { action: () => `Look again after some more sessions of ${agent}.` },
  };
  return advice[entry.reason] ?? {};
}

export function describeDeadReason(entry: DeadSkill): string {
  return findOtherAgentAdvice(entry).meaning ?? DEAD_ADVICE[entry.reason].meaning;
}

/** Uses the path when copies share a name. A plugin's skill can be retired only with its plugin. */
function formatRetireCommand({ skill, qualifiedName, scope, owner, path, hasNamesake }: ListedSkill): string {
  if (scope === 'plugin') return `skill-health retire ${shellQuote(owner)} --plugin`;
  return `skill-health retire ${shellQuote(qualifiedName ?? (hasNamesake ? path : skill))}`;
}

/** For a single skill, the command is ready to copy and run. */
function howToRetire(entries: readonly ListedSkill[]): string {
  const [only] = entries.length === 1 ? entries : [];
  if (!entries.some(canRetire)) {
    const command = only ? formatRetireCommand(only) : 'skill-health retire <skill>';
    return `\`${command}\` says how to switch it off in ${nameAgent(entries[0]?.agents?.[0] ?? '')}`;
  }
  const ofPlugins = entries.filter(({ scope }) => scope === 'plugin').length;
  const forPlugin = only ? formatRetireCommand(only) : 'skill-health retire <skill> --plugin';
  const shared = entries.filter(({ hasNamesake }) => hasNamesake).length;
  const placeholder = shared === entries.length ? '<path>' : shared > 0 ? '<skill, or path of a copy>' : '<skill>';
  const alone = `run \`${only ? formatRetireCommand(only) : `skill-health retire ${placeholder}...`}\``;
  if (ofPlugins === 0) return alone;
  return ofPlugins === entries.length
    ? `it can be switched off only with its whole plugin: \`${forPlugin}\``
    : `${alone} (a plugin's skill goes only with its whole plugin: add --plugin)`;
}

/** What to do about one dead skill, or about several that share a reason. */
export function formatDeadAdvice(reason: DeadReason, entries: readonly DeadSkill[]): string {
  const [only] = entries.length === 1 ? entries : [];
  const action = (entries[0] && findOtherAgentAdvice(entries[0]).action) ?? DEAD_ADVICE[reason].action;
  return action(only ? shellQuote(only.qualifiedName ?? only.skill) : '<skill>', howToRetire(entries));
}

export function formatStaleAdvice(entries: readonly ListedSkill[]): string {
  const certain = entries.filter(({ unexplainedUses }) => unexplainedUses === 0);
  const doubtful = entries.filter(({ unexplainedUses }) => unexplainedUses > 0).map(({ skill }) => skill);
  return [
    ...(doubtful.length > 0
      ? [`Keep ${doubtful.join(', ')} for now: the history has unexplained uses of the name.`]
      : []),
    ...(certain.length > 0
      ? [
          `Keep ${doubtful.length > 0 ? 'any other' : 'it'} if its job is rare. If not, ${howToRetire(certain)}; \`restore\` undoes that.`,
        ]
      : []),
  ].join(' ');
}

export function describeIndirectUse({ read, injected }: IndirectUse): string[] {
  return [
    ...(read > 0 ? [`read for another skill in ${pluralize(read, 'session')}`] : []),
    ...(injected > 0 ? [`injected by a hook in ${pluralize(injected, 'session')}`] : []),
  ];
}
