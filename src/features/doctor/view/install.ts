import type { Json } from '../../../core/base/json.ts';
import { colorize, displayPath, stripControlChars, type Terminal, wrapText } from '../../../core/text/terminal.ts';

/** What `install` or `uninstall` did to the settings. */
export interface SettingsOutcome {
  readonly file: string;
  readonly changed: boolean;
  readonly backup: string | null;
}

function renderOutcome(terminal: Terminal, headline: string, { backup }: SettingsOutcome, details: string[]): string {
  const lines = backup === null ? details : [`Backup of the file: ${displayPath(terminal, backup)}`, ...details];
  const wrapped = lines.map((line) => wrapText(terminal, line, '  ', '    '));
  return [colorize(terminal, 'bold', headline), ...wrapped].join('\n');
}

export function renderInstalled(terminal: Terminal, outcome: SettingsOutcome, telemetry: string): string {
  const file = displayPath(terminal, outcome.file);
  const headline = outcome.changed ? `Installed the hooks in ${file}.` : `The hooks are already in ${file}.`;
  const purpose = `The hooks record each use of a skill, with no prompt text, in ${displayPath(terminal, telemetry)}`;
  return renderOutcome(terminal, headline, outcome, [purpose, 'To remove them: skill-health uninstall']);
}

export function renderUninstalled(terminal: Terminal, outcome: SettingsOutcome, kept: readonly string[]): string {
  const file = displayPath(terminal, outcome.file);
  const headline = outcome.changed ? `Removed the hooks from ${file}.` : `No hooks of skill-health are in ${file}.`;
  const details = kept.map((place) => `Kept: ${displayPath(terminal, place)}`);
  return renderOutcome(terminal, headline, outcome, details);
}

export interface InstallPlan extends Omit<SettingsOutcome, 'backup'> {
  readonly script: string;
  /** Our own entries. The rest of the settings may hold API keys, so it is not shown. */
  readonly entries: Json;
}

export function renderInstallPlan(terminal: Terminal, plan: InstallPlan): string {
  const file = displayPath(terminal, plan.file);
  const edit = `Would put these in ${file}, after a backup, and keep everything else in it:`;
  return [
    colorize(terminal, 'bold', 'Dry run: nothing was changed.'),
    `Would copy the recorder to ${displayPath(terminal, plan.script)}`,
    plan.changed
      ? `${edit}\n${stripControlChars(JSON.stringify(plan.entries, null, 2))}`
      : `The hooks are already in ${file}.`,
    'Would then import your history and show which skills you use.',
  ].join('\n');
}
