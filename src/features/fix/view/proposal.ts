import { pluralize } from '../../../core/base/strings.ts';
import { skillCommand } from '../../../core/domain/finding.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import type { Problem } from '../../../core/domain/problem.ts';
import type { Redact } from '../../../core/redact/redact.ts';
import { renderPatch } from '../../../core/text/patch.ts';
import {
  colorize,
  displayPath,
  shortenHomePaths,
  type Terminal,
  toSingleLine,
  wrapText,
} from '../../../core/text/terminal.ts';
import { renderEvidence } from '../../diagnose/view/diagnosis.ts';
import {
  describeFrequency,
  describeKnownDecline,
  describeProgress,
  formatEvidence,
  pickQuotes,
} from '../../diagnose/view/problem-wording.ts';
import type { FixChange, FixProposal } from '../proposal.ts';
import { formatFixDiff } from './diff.ts';

const MAX_RUN_IDS = 5;
const MAX_QUOTES = 2;
const MAX_REASON = 700;
const INDENT = '   ';

const paragraph = (terminal: Terminal, text: string): string =>
  wrapText(terminal, toSingleLine(text, MAX_REASON), INDENT, `${INDENT}  `);
const command = (terminal: Terminal, text: string): string => colorize(terminal, 'cyan', toSingleLine(text));

function describeRuns(problem: Problem, stored: number): string {
  const ids = problem.executions.slice(0, MAX_RUN_IDS).map(shortId).join(' ');
  return `${describeFrequency(problem, stored)}: ${ids}${problem.executions.length > MAX_RUN_IDS ? ' and more' : ''}`;
}

function renderChange(terminal: Terminal, proposal: FixProposal, change: FixChange, redact: Redact): string {
  const { problems, missed, method, summary, before, after } = change;
  const causes = problems.map((problem) => {
    const quotes = pickQuotes(problem, MAX_QUOTES).filter(({ quote }) => quote !== '');
    return {
      title: problem.title,
      evidence: [describeRuns(problem, proposal.trouble.of), ...quotes.map(formatEvidence)],
    };
  });
  if (missed) {
    const evidence = [`In ${pluralize(missed.prompts, 'prompt')} of ${pluralize(missed.sessions, 'session')}`];
    causes.push({ title: 'Its job was done without it', evidence });
  }
  const number = `${proposal.changes.indexOf(change) + 1}. `;
  return [
    ...causes.flatMap(({ title, evidence }, index) => [
      colorize(terminal, 'bold', wrapText(terminal, title, index === 0 ? number : `${INDENT}Also: `, INDENT)),
      ...evidence.map((line) => paragraph(terminal, line)),
    ]),
    paragraph(terminal, `${method === 'model' ? 'Fix, by a model' : 'Fix'}: ${summary}`),
    '',
    renderPatch(terminal, formatFixDiff(proposal.subject, before, after, redact)),
  ].join('\n');
}

function renderNothing(terminal: Terminal, { subject, trouble, waiting, decline }: FixProposal): string {
  const { name, chosenAs, file } = subject;
  const assess = command(terminal, skillCommand('assess', chosenAs));
  if (trouble.of === 0) {
    const text = wrapText(terminal, `No run of ${toSingleLine(name)} is stored, so nothing shows what to fix.`);
    if (file === null) return text;
    return `${text}\nTo check its files: ${command(terminal, shortenHomePaths(terminal, skillCommand('lint', file)))}`;
  }
  if (decline) {
    const text = `${describeKnownDecline(decline)} No run shows a problem to edit.`;
    return `${wrapText(terminal, text)}\nTo see what changed: ${assess}`;
  }
  const headline = `${toSingleLine(name)} has no open problem in ${pluralize(trouble.of, 'run')}, so there is nothing to fix.`;
  if (trouble.runs === 0 || waiting.length > 0) return wrapText(terminal, headline);
  return `${wrapText(terminal, headline)}\nTo see the ${pluralize(trouble.runs, 'run')} with trouble: ${assess}`;
}

export function renderFixProposal(terminal: Terminal, proposal: FixProposal, redact: Redact): string {
  const { subject, changes, unfixed, waiting, trouble } = proposal;
  const where = subject.file === null ? '' : ` (${displayPath(terminal, subject.file)})`;
  const headline = `${changes.length > 0 ? pluralize(changes.length, 'untested change') : 'No change'} for ${toSingleLine(subject.name)}`;
  return [
    changes.length + unfixed.length === 0
      ? renderNothing(terminal, proposal)
      : colorize(terminal, 'bold', headline) + where,
    ...changes.map((change) => renderChange(terminal, proposal, change, redact)),
    ...unfixed.map(({ problem, reason }) =>
      [
        colorize(terminal, 'yellow', wrapText(terminal, `Not fixed: ${problem.title}`, '', INDENT)),
        paragraph(terminal, describeRuns(problem, trouble.of)),
        ...renderEvidence(terminal, problem),
        paragraph(terminal, reason),
      ].join('\n'),
    ),
    ...waiting.map((problem) =>
      colorize(
        terminal,
        'dim',
        wrapText(terminal, `Edited: ${problem.title}. ${describeProgress(problem)}`, '', INDENT),
      ),
    ),
  ].join('\n\n');
}

/** What to do with a proposal that has changes and has not been applied. `flags` choose the same model again. */
export function renderApplyHint(terminal: Terminal, { subject }: FixProposal, flags: readonly string[]): string {
  const { name, chosenAs, readOnly } = subject;
  if (readOnly) return wrapText(terminal, `${toSingleLine(name)} ${readOnly.cause}. ${readOnly.advice}`);
  return `Nothing is changed yet. To write it, at no cost: ${command(terminal, skillCommand('fix', chosenAs, '--apply', ...flags))}`;
}

export function renderApplied(terminal: Terminal, { subject, changes, canTest }: FixProposal): string {
  const { chosenAs, file } = subject;
  const hasProblems = changes.some(({ problems }) => problems.length > 0);
  const follow = hasProblems ? ' assess and audit will report whether each problem is gone.' : '';
  return [
    `Applied to ${displayPath(terminal, file ?? '')}.`,
    wrapText(terminal, `It is untested until test or a real run tries it.${follow}`),
    ...(canTest && hasProblems ? [`To try it on its tasks: ${command(terminal, skillCommand('test', chosenAs))}`] : []),
    `To take it back: ${command(terminal, skillCommand('fix', chosenAs, '--undo'))}`,
  ].join('\n');
}

/** Takes the proposal that has only the changes that need no model. */
export function describeFixPlan({ subject, changes, unfixed }: FixProposal): string {
  return `${subject.name}: ${pluralize(changes.length, 'change')} found without a model, and ${pluralize(unfixed.length, 'open problem')} left.`;
}
