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

export function renderRetired(terminal: Terminal, outcome: RetirementOutcome, dryRun: boolean): string {
  const { retirement } = outcome;
  if (!retirement) return `${toSingleLine(outcome.name)} is switched off already. Nothing was changed.`;
  const { name, switches, moved } = retirement;
  const undo = `skill-health restore ${toSingleLine(shellQuote(moved?.from ?? name))}`;
  return [
    `${dryRun ? 'Would retire' : 'Retired'} ${formatTitle(retirement)}.`,
    ...switches.map((each) => formatSetting(terminal, each, `set to ${JSON.stringify(OFF_VALUES[each.section])}`)),
    ...(moved ? [formatMove(terminal, moved.from, moved.to)] : []),
    ...backupLines(terminal, outcome),
    dryRun ? 'Nothing was changed.' : `New sessions will not load it. Nothing was deleted. To undo: ${undo}`,
  ].join('\n');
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

export function retirementOutcomeJson({ name, retirement, backups, warnings }: RetirementOutcome): object {
  return { name, change: retirement && retirementJson(retirement), backups, warnings };
}
