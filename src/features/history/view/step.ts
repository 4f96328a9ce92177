import { collectStrings } from '../../../core/base/json.ts';
import type { Step } from '../../../core/domain/execution.ts';
import { describeOpinion, type Incident } from '../../../core/domain/incident.ts';
import { colorize, fitLine, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import { describeIncident } from './incident.ts';

const SUMMARY_LENGTH = 300;

function renderText(terminal: Terminal, step: Exclude<Step, { kind: 'tool' }>, margin: string, full: boolean): string {
  if (step.kind === 'event')
    return colorize(terminal, 'yellow', wrapText(terminal, `[${step.text || step.event}]`, margin));
  if (step.kind === 'user') {
    return colorize(
      terminal,
      'bold',
      wrapText(terminal, `User${step.midRun ? ', in mid-run' : ''}: ${step.text.trim()}`, margin),
    );
  }
  const text = step.kind === 'report' ? `Report: ${step.text}` : step.text;
  const isWhole = full || (step.kind === 'say' && step.agent === undefined);
  return wrapText(terminal, isWhole ? text.trim() : toSingleLine(text, SUMMARY_LENGTH), margin);
}

/** The user's words are never cut. */
export function renderStep(terminal: Terminal, step: Step, full: boolean): string {
  const margin = step.agent === undefined ? '  ' : '  | ';
  if (step.kind !== 'tool') return renderText(terminal, step, margin, full);
  const part = (text: string, lead: string, whole: boolean = full): string =>
    whole
      ? wrapText(terminal, text.trim(), margin + lead, `${margin}  `)
      : margin + lead + fitLine(text, terminal.width - margin.length - lead.length);
  const call = colorize(
    terminal,
    'cyan',
    part(`${step.name} ${collectStrings(step.input).join(full ? '\n' : ' ')}`, '> '),
  );
  const { blocked, failed, output } = step;
  if (blocked?.by === 'user') {
    return `${call}\n${colorize(terminal, 'bold', part(blocked.reason, `  User refused${blocked.reason ? ': ' : '.'}`, true))}`;
  }
  if (output.trim() === '' && !failed) return call;
  const lead = blocked ? '  blocked: ' : failed ? '  failed: ' : '  ';
  return `${call}\n${colorize(terminal, failed ? 'red' : 'dim', part(full ? output : output.replace(/^<\w*error>/, ''), lead))}`;
}

/** The lines that go below a step with these incidents. */
export function renderMarks(terminal: Terminal, incidents: readonly Incident[]): string[] {
  return incidents.map((incident) => {
    const { kind, trouble, source, opinion } = incident;
    const from = source && (source.line === null ? source.file : toSingleLine(source.line, SUMMARY_LENGTH));
    const text = `${kind}${trouble ? '' : ', not counted as trouble'}: ${describeIncident(incident)}${from ? `\nIn the skill: ${from}` : ''}${opinion ? `\n${describeOpinion(opinion)}` : ''}`;
    return colorize(terminal, trouble ? 'red' : 'dim', wrapText(terminal, text, trouble ? '  ! ' : '  * ', '    '));
  });
}
