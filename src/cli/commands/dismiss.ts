import type { Command } from 'commander';
import { type Dismissal, listDismissals } from '../../engine/store/findings.ts';
import { openWorkspace } from '../../engine/store/workspace.ts';
import { dismissFindings, undoDismissals } from '../../features/audit/dismiss.ts';
import { type DismissalChange, dismissalToJson, renderDismissals } from '../../features/audit/view/dismissals.ts';
import { paths, terminal } from '../environment.ts';
import { print, printJson } from '../terminal/output.ts';

interface Flags {
  readonly undo?: boolean;
  readonly json?: boolean;
}

async function run(keys: readonly string[], { undo, json }: Flags): Promise<void> {
  const workspace = await openWorkspace(paths);
  const show = (dismissals: readonly Dismissal[], change: DismissalChange): void =>
    json ? printJson(dismissals.map(dismissalToJson)) : print(renderDismissals(terminal, dismissals, change));
  if (undo) show(undoDismissals(workspace, keys), 'restored');
  else if (keys.length > 0) show(dismissFindings(workspace, keys), 'dismissed');
  else show(listDismissals(workspace.store), 'listed');
}

export function define(command: Command): void {
  command
    .summary("hide an audit's findings until they get worse")
    .description("hide an audit's findings until their evidence gets worse, or list those that are hidden")
    .argument('[key...]', "a finding's key, or its start, as the report gives it")
    .option('--undo', 'bring back these findings, or with no key all of them')
    .option('--json', 'print the result as JSON')
    .action(run);
}
