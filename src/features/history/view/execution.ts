import { nameAgent } from '../../../agents/registry/agents.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { formatDuration, formatLocalTime } from '../../../core/base/time.ts';
import type { Execution, RunEnding } from '../../../core/domain/execution.ts';
import { type Invocation, shortId } from '../../../core/domain/invocation.ts';
import { colorize, displayPath, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';

import { listTroubles, quoteIncident } from './incident.ts';
import { renderMarks, renderStep } from './step.ts';

const OUTPUT_LENGTH = 200;
const REQUESTERS = { timer: 'a timer', teammate: 'a teammate', notification: 'a background task' } as const;
const ROUTES = { typed: 'typed by the user', model: 'called by the model', preload: 'given to a sub-agent' } as const;

const ENDINGS: Readonly<Record<RunEnding, string>> = {
  completed: 'completed',
  interrupted: 'interrupted by the user',
  error: 'on an API error or a usage limit',
  running: 'not yet: it is still running',
  unfinished: 'without a closing reply',
};

function renderFacts(terminal: Terminal, invocation: Invocation, execution: Execution | null): string[] {
  const { at, route, project, revision, model, clientVersion } = invocation;
  const calls = execution?.steps.filter((step) => step.kind === 'tool') ?? [];
  const failed = calls.filter((call) => call.failed).length;
  const own = execution && execution.ownTokens.output !== execution.tokens.output;
  const rows = {
    When: `${formatLocalTime(at)}, ${ROUTES[route]}`,
    Project: project && displayPath(terminal, project),
    Revision: revision,
    Model: model && (clientVersion ? `${model}, ${nameAgent(invocation.agent)} ${clientVersion}` : model),
    Work:
      execution &&
      `${pluralize(calls.length, 'tool call')}${failed ? ` (${failed} failed)` : ''} in ${formatDuration(execution.durationMs)}`,
    Tokens:
      execution &&
      pluralize(execution.tokens.output, 'output token') +
        (own ? `, ${execution.ownTokens.output} of them in the skill's own part` : ''),
    Ended: execution && ENDINGS[execution.ended],
  };
  return Object.entries(rows).flatMap(([label, value]) =>
    value ? wrapText(terminal, value, `  ${label.padEnd(10)}`, ' '.repeat(12)) : [],
  );
}

/** Unless `full`, each tool call and each output takes one line. */
export function renderExecution(
  terminal: Terminal,
  invocation: Invocation,
  execution: Execution | null,
  full: boolean,
): string {
  const title = (text: string): string => `\n${colorize(terminal, 'bold', text)}`;
  const head = [
    colorize(terminal, 'bold', `${toSingleLine(invocation.skill)} ${shortId(invocation.id)}`),
    ...renderFacts(terminal, invocation, execution),
  ];
  if (execution === null) {
    const why =
      'Its steps are not stored: the transcript is not written yet, was deleted before it was read, or the run was erased.';
    return [...head, '', wrapText(terminal, why)].join('\n');
  }
  const incidents = execution.incidents ?? [];
  const marksAt = (index: number): string[] =>
    renderMarks(
      terminal,
      incidents.filter(({ step }) => step === index),
    );
  const troubles = listTroubles(incidents).map((each) =>
    wrapText(terminal, quoteIncident(each, OUTPUT_LENGTH), '  ! ', '    '),
  );
  const steps = execution.steps.flatMap((step, index) => [
    ...(step.agent !== undefined && step.agent !== execution.steps[index - 1]?.agent
      ? [`  + sub-agent ${toSingleLine(step.agent)}`]
      : []),
    renderStep(terminal, step, full),
    ...marksAt(index),
  ]);
  return [
    ...head,
    ...(troubles.length > 0 ? [title('Trouble'), ...troubles] : []),
    title(execution.requestBy ? `Request, from ${REQUESTERS[execution.requestBy]}` : 'Request'),
    wrapText(terminal, execution.request || '(not in the transcript)', '  '),
    title('Steps'),
    ...(steps.length > 0 ? steps : ['  (none)']),
    ...(execution.next === null ? [] : [title("The user's next message"), wrapText(terminal, execution.next, '  ')]),
    ...marksAt(execution.steps.length),
  ].join('\n');
}
