import { isoTime, localDay } from '../../../core/base/time.ts';
import { counted, shellWord } from '../../../core/base/strings.ts';
import { OFF, type Retirement, type RetirementOutcome, type Switch } from '../../../core/domain/retirement.ts';
import { table } from '../../../core/text/table.ts';
import { oneLine, shownPath, type Terminal } from '../../../core/text/terminal.ts';

const isPlugin = ({ switches }: Retirement): boolean => switches[0]?.section === 'enabledPlugins';

function formatTitle(retirement: Retirement): string {
  const { name, skills, moved } = retirement;
  if (isPlugin(retirement)) return `the plugin ${oneLine(name)}, with ${counted(skills.length, 'skill')}`;
  return `${moved ? 'one copy of ' : ''}${oneLine(name)}`;
}

function formatSetting(terminal: Terminal, { file, section, key }: Switch, value: string): string {
  return `  ${shownPath(terminal, file)}: ${section} ${oneLine(`${JSON.stringify(key)} ${value}`)}`;
}

function formatMove(terminal: Terminal, from: string, to: string): string {
  return `  ${shownPath(terminal, from)} → ${shownPath(terminal, to)}`;
}

function backupLines(terminal: Terminal, { backups }: RetirementOutcome): string[] {
  return backups.map((backup) => `  Backup: ${shownPath(terminal, backup)}`);
}

export function renderRetired(terminal: Terminal, outcome: RetirementOutcome, dryRun: boolean): string {
  const { retirement } = outcome;
  if (!retirement) return `${oneLine(outcome.name)} is switched off already. Nothing was changed.`;
  const { name, switches, moved } = retirement;
  const undo = `skill-health restore ${oneLine(shellWord(moved?.from ?? name))}`;
  return [
    `${dryRun ? 'Would retire' : 'Retired'} ${formatTitle(retirement)}.`,
    ...switches.map((each) => formatSetting(terminal, each, `set to ${JSON.stringify(OFF[each.section])}`)),
    ...(moved ? [formatMove(terminal, moved.from, moved.to)] : []),
    ...backupLines(terminal, outcome),
    dryRun ? 'Nothing was changed.' : `New sessions will not load it. Nothing was deleted. To undo: ${undo}`,
  ].join('\n');
}

export function renderRestored(terminal: Terminal, outcome: RetirementOutcome): string {
  const { retirement } = outcome;
  if (!retirement) return `${oneLine(outcome.name)} is not retired. Nothing was changed.`;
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
    localDay(at),
    shownPath(terminal, moved?.to ?? switches[0]?.file ?? ''),
  ]);
  const columns = [{ title: 'Skill or plugin' }, { title: 'Retired' }, { title: 'In' }];
  return `${table(terminal, columns, rows)}\nTo bring one back: skill-health restore <name>`;
}

export function retirementJson({ name, skills, switches, moved, at }: Retirement): object {
  return { name, at: isoTime(at), skills: skills.map((skill) => skill.name), settings: switches, moved };
}

export function outcomeJson({ name, retirement, backups, warnings }: RetirementOutcome): object {
  return { name, change: retirement && retirementJson(retirement), backups, warnings };
}
