import { pluralize, shellQuote } from '../../../core/base/strings.ts';
import { formatIsoTime, formatLocalDate } from '../../../core/base/time.ts';
import {
  OFF_VALUES,
  type Retirement,
  type RetirementOutcome,
  type SettingOverride,
} from '../../../core/domain/retirement.ts';
import { formatTable } from '../../../core/text/table.ts';
import { displayPath, type Terminal, toSingleLine } from '../../../core/text/terminal.ts';

const isPlugin = ({ switches }: Retirement): boolean => switches[0]?.section === 'enabledPlugins';

function formatTitle(retirement: Retirement): string {
  const { name, skills, moved } = retirement;
  if (isPlugin(retirement)) return `the plugin ${toSingleLine(name)}, with ${pluralize(skills.length, 'skill')}`;
  return `${moved ? 'one copy of ' : ''}${toSingleLine(name)}`;
}

function formatSetting(terminal: Terminal, { file, section, key }: SettingOverride, value: string): string {
  return `  ${displayPath(terminal, file)}: ${section} ${toSingleLine(`${JSON.stringify(key)} ${value}`)}`;
}

function formatMove(terminal: Terminal, from: string, to: string): string {
  return `  ${displayPath(terminal, from)} → ${displayPath(terminal, to)}`;
}

function backupLines(terminal: Terminal, { backups }: RetirementOutcome): string[] {
  return backups.map((backup) => `  Backup: ${displayPath(terminal, backup)}`);
}

function retiredLines(terminal: Terminal, { name, retirement }: RetirementOutcome, dryRun: boolean): string[] {
  if (!retirement) return [`${toSingleLine(name)} is switched off already.`];
  const { switches, moved } = retirement;
  return [
    `${dryRun ? 'Would retire' : 'Retired'} ${formatTitle(retirement)}.`,
    ...switches.map((each) => formatSetting(terminal, each, `set to ${JSON.stringify(OFF_VALUES[each.section])}`)),
    ...(moved ? [formatMove(terminal, moved.from, moved.to)] : []),
  ];
}

export function renderRetired(terminal: Terminal, outcomes: readonly RetirementOutcome[], dryRun: boolean): string {
  const lines = outcomes.flatMap((outcome) => retiredLines(terminal, outcome, dryRun));
  const names = outcomes.flatMap(({ retirement }) => (retirement ? (retirement.moved?.from ?? retirement.name) : []));
  if (names.length === 0) return `${lines.join('\n')} Nothing was changed.`;
  const undo = `skill-health restore ${toSingleLine(names.map(shellQuote).join(' '))}`;
  const done = `New sessions will not load ${names.length === 1 ? 'it' : 'them'}. Nothing was deleted. To undo: ${undo}`;
  const backups = new Set(outcomes.flatMap((outcome) => backupLines(terminal, outcome)));
  return [...lines, ...backups, dryRun ? 'Nothing was changed.' : done].join('\n');
}

/** With several skills, each warning says which one it is about. */
export function listOutcomeWarnings(outcomes: readonly RetirementOutcome[]): string[] {
  return outcomes.flatMap(({ name, warnings }) =>
    warnings.map((warning) => (outcomes.length > 1 && !warning.startsWith(name) ? `${name}: ${warning}` : warning)),
  );
}

export function renderRestored(terminal: Terminal, outcome: RetirementOutcome): string {
  const { retirement } = outcome;
  if (!retirement) return `${toSingleLine(outcome.name)} is not retired. Nothing was changed.`;
  const { switches, moved } = retirement;
  return [
    `Restored ${formatTitle(retirement)}.`,
    ...switches.map((each) =>
      formatSetting(terminal, each, each.before === null ? 'removed' : `set back to ${each.before}`),
    ),
    ...(moved ? [formatMove(terminal, moved.to, moved.from)] : []),
    ...backupLines(terminal, outcome),
  ].join('\n');
}

export function renderRetirements(terminal: Terminal, retirements: readonly Retirement[]): string {
  if (retirements.length === 0) return 'Nothing has been retired with skill-health retire.';
  const rows = retirements.map(({ name, at, moved, switches }) => [
    name,
    formatLocalDate(at),
    displayPath(terminal, moved?.to ?? switches[0]?.file ?? ''),
  ]);
  const columns = [{ title: 'Skill or plugin' }, { title: 'Retired' }, { title: 'In' }];
  return `${formatTable(terminal, columns, rows)}\nTo bring one back: skill-health restore <name>`;
}

export function retirementJson({ name, skills, switches, moved, at }: Retirement): object {
  return { name, at: formatIsoTime(at), skills: skills.map((skill) => skill.name), settings: switches, moved };
}

function retirementOutcomeJson({ name, retirement, backups, warnings }: RetirementOutcome): object {
  return { name, change: retirement && retirementJson(retirement), backups, warnings };
}

/** One outcome for one argument, and a list for several. */
export function retirementOutcomesJson(outcomes: readonly RetirementOutcome[], argumentCount: number): object {
  const list = outcomes.map(retirementOutcomeJson);
  return (argumentCount === 1 && list[0]) || list;
}
