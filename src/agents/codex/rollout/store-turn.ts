import { asText } from '../../../core/base/json.ts';
import type { Turn } from '../../../core/domain/turn.ts';
import { endsOnQuestion, MAX_BEFORE, MAX_DEPENDENT_REQUEST } from '../../../core/domain/turn-exchange.ts';
import { attemptId } from '../../attempt-id.ts';
import {
  chooseStorageLevel,
  type EndedTurn,
  MAX_REQUEST_CALLS,
  type OwedTurns,
  weighTurn,
} from '../../stored-turns.ts';
import type { ParsedAttempt, ParserContext } from '../../transcript-format.ts';
import { TurnStepsBuilder } from '../../turn-steps.ts';
import type { TimedEvent } from './event.ts';
import { addTurnSteps, findTurnEnd, linkThread, type StepContext } from './item-steps.ts';
import type { OfferedSkills } from './listing.ts';
import { findRecordedFolder } from './recorded-paths.ts';
import { scanScript } from './scan-script.ts';
import { findSkillLoads, type SkillLoad } from './skill-loads.ts';
import { listTurnItems, type TurnItem } from './turn-calls.ts';

export type EarlierTurn = Pick<EndedTurn, 'id' | 'at' | 'stored'> & OwedTurns;

export interface ReadTurn extends StepContext {
  readonly id: string;
  readonly at: number;
  readonly events: readonly TimedEvent[];
  readonly recordsEnd: boolean;
  readonly followed: boolean;
  readonly earlier: EarlierTurn | null;
  readEarlierExchange(): string;
}

function toAttempt(turn: ReadTurn, load: SkillLoad, hasRequest: boolean, { redact }: ParserContext): ParsedAttempt {
  return {
    ...{ id: attemptId(`${turn.id} ${load.name}`), called: load.name, args: '', route: load.route, at: load.item.at },
    ...{ session: turn.thread.id, project: turn.cwd, version: turn.thread.version, model: turn.model },
    ...{ turn: turn.id, hasRequest, promptId: null, repeats: null, attributed: null, fork: null, error: null },
    // An earlier read may have counted it, before the patch was written. This takes that back.
    status: load.isEdited ? 'local' : 'loaded',
    folder: findRecordedFolder(load.file),
    body: load.isEdited ? null : redact(load.body),
    isExcerpt: !load.isWhole,
  };
}

function mayLoadSkill(event: TimedEvent): boolean {
  if (event.kind !== 'call') return event.kind === 'typed';
  return asText(event.input.command ?? event.input.input)?.includes('SKILL.md') === true;
}

function addRequest(turn: ReadTurn, text: string, { output }: ParserContext): void {
  const calls = turn.events
    .filter((event) => event.kind === 'call')
    .filter(({ outcome }) => outcome === undefined)
    .slice(0, MAX_REQUEST_CALLS);
  if (calls.length === 0 || text === '' || turn.thread.agent) return;
  output.addRequest({
    ...{ id: turn.id, session: turn.thread.id, project: turn.cwd, at: turn.at, text, unknownSkills: [] },
    commandLines: calls.flatMap(({ name, input }) => {
      if (name === 'exec') return scanScript(asText(input.input) ?? '').commands;
      return name === 'exec_command' ? (asText(input.command) ?? []) : [];
    }),
    serverTools: calls.flatMap(({ name }) => (name.startsWith('mcp__') ? name : [])),
  });
}

/** Sends a turn's uses to the output, and as much of it as a run can include. Null for one with no request and no work. */
export function storeTurn(turn: ReadTurn, offered: OfferedSkills, context: ParserContext): EndedTurn | null {
  const { id, at, thread, earlier, events } = turn;
  const keep = thread.agent ? (context.claimed ? 'all' : 'nothing') : chooseStorageLevel(earlier);
  // Most turns have nothing to do with a skill, so their results are not worked out.
  const isRelevant = keep !== 'nothing' || events.some(mayLoadSkill);
  const all: TurnItem[] = isRelevant
    ? listTurnItems(events, turn.cwd)
    : events.filter((event) => event.kind !== 'result');
  const prompt = all.find((item) => item.kind === 'prompt');
  const request = (prompt ?? all.find((item) => item.kind === 'input'))?.text ?? null;
  const items = all.filter((item) => item !== prompt);
  if (request === null && !items.some(({ kind }) => kind === 'call' || kind === 'say' || kind === 'typed')) return null;
  addRequest(turn, request ?? '', context);

  const found = (isRelevant ? findSkillLoads(items, turn.cwd, offered) : []).map((load) => ({
    item: load.item,
    attempt: toAttempt(turn, load, request !== null, context),
  }));
  for (const { attempt } of found) context.output.addAttempt(attempt);
  const loads = found.filter(({ attempt }) => attempt.status === 'loaded');
  const loaded = loads.length > 0;
  if (keep === 'nothing' && found.length === 0) return { id, at, stored: false, loaded, prolongs: false };

  const steps = new TurnStepsBuilder(context.redact);
  const from = keep === 'all' ? 0 : loads[0] ? items.indexOf(loads[0].item) : items.length;
  const loadsOf = (item: TurnItem): string[] => loads.flatMap((load) => (load.item === item ? load.attempt.id : []));
  addTurnSteps(steps, items.slice(from), loadsOf, turn);
  const follows = !thread.agent && earlier !== null && earlier.owed > 0;
  // A stored turn is not quoted, because the quote would outlive its erasure.
  const quoted =
    loaded && earlier && !earlier.stored && (request ?? '').length <= MAX_DEPENDENT_REQUEST ? earlier : null;
  const before = quoted && turn.readEarlierExchange();
  const stored: Turn = {
    request: steps.redactAndCut(request ?? items.find((item) => item.kind === 'report')?.text ?? ''),
    promptBy: request === null ? 'notification' : undefined,
    before: before ? steps.redactAndCut(before, MAX_BEFORE) : undefined,
    at,
    lastAt: items.findLast(({ kind }) => kind !== 'report' && kind !== 'user-command')?.at ?? at,
    branch: thread.branch,
    agent: thread.agent?.role ?? null,
    ...steps.finish(),
    last: findTurnEnd(items, turn.recordsEnd),
  };
  context.output.addTurn(stored, {
    ...{ id, session: thread.id, project: turn.cwd, followed: turn.followed },
    previous: follows ? earlier.id : null,
    weight: weighTurn(events.length, keep),
    quotesFrom: before ? quoted.at : null,
    answers: keep === 'all' ? listThreadLinks(thread) : [],
  });
  return { id, at, stored: true, loaded, prolongs: keep === 'all' && (request === null || endsOnQuestion(stored)) };
}

/** The links by which a sub-agent's parent can refer to it. */
export function listThreadLinks({ id, agent }: ReadTurn['thread']): string[] {
  return agent ? [id, ...(agent.name ? [agent.name] : [])].map((name) => linkThread(name, agent.parent)) : [];
}
