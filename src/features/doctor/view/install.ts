import type { Json } from '../../../core/base/json.ts';
import { inert, paint, shownPath, type Terminal, wrap } from '../../../core/text/terminal.ts';

/** What `install` or `uninstall` did to the settings. */
export interface SettingsOutcome {
  readonly file: string;
  readonly changed: boolean;
  readonly backup: string | null;
}

function backupLine(terminal: Terminal, backup: string | null): string[] {
  return backup === null ? [] : [`The file as it was: ${shownPath(terminal, backup)}`];
}

export function renderInstalled(terminal: Terminal, outcome: SettingsOutcome, telemetry: string): string {
  const file = shownPath(terminal, outcome.file);
  const headline = outcome.changed ? `Installed the hooks in ${file}.` : `The hooks are already in ${file}.`;
  const details = [
    `They note each use of a skill, with no prompt text, in ${shownPath(terminal, telemetry)}`,
    ...backupLine(terminal, outcome.backup),
    'To remove them: skill-health uninstall',
  ];
  return [paint(terminal, 'bold', headline), ...details.map((line) => wrap(terminal, line, '  ', '    '))].join('\n');
}

export function renderUninstalled(terminal: Terminal, outcome: SettingsOutcome, kept: readonly string[]): string {
  const file = shownPath(terminal, outcome.file);
  const headline = outcome.changed ? `Removed the hooks from ${file}.` : `No hooks of skill-health are in ${file}.`;
  const details = [
    ...backupLine(terminal, outcome.backup),
    ...kept.map((place) => `Kept: ${shownPath(terminal, place)}`),
  ];
  return [paint(terminal, 'bold', headline), ...details.map((line) => wrap(terminal, line, '  ', '    '))].join('\n');
}

export interface InstallPlan {
  readonly file: string;
  readonly changed: boolean;
  readonly script: string;
  /** Our own entries. The rest of the settings may hold keys, and stays off the screen. */
  readonly entries: Json;
}

export function renderInstallPlan(terminal: Terminal, plan: InstallPlan): string {
  const file = shownPath(terminal, plan.file);
  const edit = `Would put these in ${file}, after a backup, and keep all else in it:`;
  return [
    paint(terminal, 'bold', 'Dry run: nothing was changed.'),
    `Would copy the recorder to ${shownPath(terminal, plan.script)}`,
    plan.changed ? `${edit}\n${inert(JSON.stringify(plan.entries, null, 2))}` : `The hooks are already in ${file}.`,
    'Would then import your history and show which skills you use.',
  ].join('\n');
}
