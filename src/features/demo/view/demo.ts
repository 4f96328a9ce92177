import { formatSetVariable, pluralize, shellQuote } from '../../../core/base/strings.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { colorize, stripControlChars, type Terminal, wrapText } from '../../../core/text/terminal.ts';

export function renderDemoOpening(terminal: Terminal, size: number): string {
  const label = `DEMO: these ${pluralize(size, 'skill')} and their history are made up.`;
  const detail =
    'The reports come from the real code. Here ~ is a temporary folder: nothing of yours is read or changed, and no model is called.';
  return `${colorize(terminal, 'yellow', wrapText(terminal, label))}\n${wrapText(terminal, detail)}`;
}

/** A report under the command that gives it. */
export function renderDemoStep(terminal: Terminal, command: string, report: string): string {
  return `\n${colorize(terminal, 'cyan', `$ ${command}`)}\n\n${report}`;
}

/** A kept demo's folders. `teamUrl` is the user's own, to which an audit would push the made-up history. */
type KeptDemo = Pick<Paths, 'cwd' | 'claude' | 'teamUrl'>;

export function renderDemoClosing(terminal: Terminal, kept: KeptDemo | null, report: string): string {
  const explore =
    kept === null
      ? ['To try other commands on it: skill-health demo --keep']
      : [
          'It is kept for you to explore and then delete. In a new shell:',
          stripControlChars(`  cd ${shellQuote(kept.cwd)}`),
          stripControlChars(`  ${formatSetVariable('CLAUDE_CONFIG_DIR', kept.claude)}`),
          ...(kept.teamUrl === null ? [] : [`  ${formatSetVariable('SKILL_HEALTH_TEAM_URL', null)}`]),
          '  skill-health history commit',
        ];
  const label = colorize(terminal, 'yellow', 'End of the demo. All of that was made up.');
  const open = `Open the audit's report in a browser: ${stripControlChars(report)}`;
  return ['', label, ...explore, 'For your own skills: skill-health assess', '', open].join('\n');
}
