import path from 'node:path';
import { type Command, Option, type OptionValues } from 'commander';
import { UserError } from '../../core/base/user-error.ts';
import { paths } from '../environment.ts';

export interface SuiteFlags {
  /** The absolute path given with --assertions or --tasks. */
  readonly suite?: string;
}

/** Adds --assertions and --tasks, which both name a suite. Giving either also sets the flags in `implies`. */
export function addSuiteFlags(command: Command, help: string, implies: OptionValues = {}): Command {
  return command
    .addOption(new Option('--assertions <suite>', `${help}; --tasks is the same`).implies(implies))
    .addOption(new Option('--tasks <suite>').implies(implies).hideHelp())
    .hook('preAction', () => {
      const { assertions, tasks } = command.opts<{ assertions?: string; tasks?: string }>();
      const [first, second] = [assertions, tasks].map((file) => file && path.resolve(paths.cwd, file));
      if (first !== undefined && second !== undefined && first !== second) {
        throw new UserError(
          `--assertions ${assertions} and --tasks ${tasks} name different suites.`,
          'The two flags mean the same, and one suite file holds both assertions and tasks. Give only one.',
        );
      }
      command.setOptionValue('suite', first ?? second);
    });
}
