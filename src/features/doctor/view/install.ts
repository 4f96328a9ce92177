import type { Json } from '../../../core/base/json.ts';
import { inert, paint, shownPath, type Terminal, wrap } from '../../../core/text/terminal.ts';

/** What `install` or `uninstall` did to the settings. */
export interface SettingsOutcome {
  readonly file: string;
  readonly changed: boolean;
  readonly backup: string | null;
}

function renderOutcome(terminal: Terminal, headline: string, { backup }: SettingsOutcome, details: string[]): string {
  const lines = backup === null ? details : [`Backup of the file: ${shownPath(terminal, backup)}`, ...details];
  return [paint(terminal, 'bold', headline), ...lines.map((line) => wrap(terminal, line, '  ', '    '))].join('\n');
}

export function renderInstalled(terminal: Terminal, outcome: SettingsOutcome, telemetry: string): string {
  const file = shownPath(terminal, outcome.file);
  const headline = outcome.changed ? `Installed the hooks in ${file}.` : `The hooks are already in ${file}.`;
  const purpose = `The hooks record each use of a skill, with no prompt text, in ${shownPath(terminal, telemetry)}`;
  return renderOutcome(terminal, headline, outcome, [purpose, 'To remove them: skill-health uninstall']);
}

export function renderUninstalled(terminal: Terminal, outcome: SettingsOutcome, kept: readonly string[]): string {
  const file = shownPath(terminal, outcome.file);
  const headline = outcome.changed ? `Removed the hooks from ${file}.` : `No hooks of skill-health are in ${file}.`;
  const details = kept.map((place) => `Kept: ${shownPath(terminal, place)}`);
  return renderOutcome(terminal, headline, outcome, details);
}

export interface InstallPlan {
  readonly file: string;
  readonly changed: boolean;
  readonly script: string;
  /** Our own entries. The rest of the settings may hold API keys, so it is not shown. */
  readonly entries: Json;
}

export function renderInstallPlan(terminal: Terminal, plan: InstallPlan): string {
  const file = shownPath(terminal, plan.file);
  const edit = `Would put these in ${file}, after a backup, and keep everything else in it:`;
  return [
    paint(terminal, 'bold', 'Dry run: nothing was changed.'),
    `Would copy the recorder to ${shownPath(terminal, plan.script)}`,
    plan.changed ? `${edit}\n${inert(JSON.stringify(plan.entries, null, 2))}` : `The hooks are already in ${file}.`,
    'Would then import your history and show which skills you use.',
  ].join('\n');
}
