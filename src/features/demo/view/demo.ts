import { counted, shellWord } from '../../../core/base/strings.ts';
import { inert, paint, type Terminal, wrap } from '../../../core/text/terminal.ts';

export function renderDemoOpening(terminal: Terminal, size: number): string {
  const label = `DEMO: these ${counted(size, 'skill')} and their history are made up.`;
  const detail =
    'The reports come from the real code. Here ~ is a temporary folder: nothing of yours is read or changed, and no model is called.';
  return `${paint(terminal, 'yellow', wrap(terminal, label))}\n${wrap(terminal, detail)}`;
}

/** A report under the command that gives it. */
export function renderDemoStep(terminal: Terminal, command: string, report: string): string {
  return `\n${paint(terminal, 'cyan', `$ ${command}`)}\n\n${report}`;
}

/** The folders of a demo that is kept. */
export interface KeptDemo {
  readonly cwd: string;
  readonly claude: string;
  /** The user's own, to which an audit would push the made-up history. */
  readonly teamUrl: string | null;
}

export function renderDemoClosing(terminal: Terminal, kept: KeptDemo | null, report: string): string {
  const explore =
    kept === null
      ? ['To try other commands on it: skill-health demo --keep']
      : [
          'It is kept for you to explore and then delete. In a new shell:',
          inert(`  cd ${shellWord(kept.cwd)}`),
          inert(`  export CLAUDE_CONFIG_DIR=${shellWord(kept.claude)}`),
          ...(kept.teamUrl === null ? [] : ['  unset SKILL_HEALTH_TEAM_URL']),
          '  skill-health history commit',
        ];
  const label = paint(terminal, 'yellow', 'End of the demo. All of that was made up.');
  return [
    '',
    label,
    ...explore,
    'For your own skills: skill-health install',
    '',
    `Open the audit's report in a browser: ${inert(report)}`,
  ].join('\n');
}
