import path from 'node:path';
import { shellQuote } from '../../../core/base/strings.ts';
import { isWithin } from '../../../core/system/paths.ts';

/** How to run exported cases with `claude plugin eval`. */
export function describeHowToRunEvals(skillFolder: string | null, folder: string, tools: readonly string[]): string[] {
  if (skillFolder === null || !isWithin(skillFolder, folder)) {
    return ['`claude plugin eval` reads cases only below a skill or plugin. Move the folder there as evals/.'];
  }
  const below = path.relative(skillFolder, folder);
  const flags = [
    ...(below === 'evals' ? [] : ['--eval-dir', below]),
    ...(tools.length > 0 ? ['--allow-tools', ...tools] : []),
  ];
  const needsSandbox = tools.some((tool) => tool.startsWith('Bash'));
  return [
    ...(needsSandbox
      ? ["With a command allowed, every case needs Claude Code's sandbox: on Linux, bubblewrap and socat."]
      : []),
    `Run them with: ${['claude', 'plugin', 'eval', skillFolder, '--no-publish', ...flags].map(shellQuote).join(' ')}`,
  ];
}
