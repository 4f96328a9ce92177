import { AwaitedAgents } from './background-tasks.ts';
import { addTokens, MAX_TURNS, NO_TOKENS, type RunStep, type Tokens } from './execution.ts';
import type { ReadCallEffect } from './job-progress.ts';
import { SkillsInCharge } from './skills-in-charge.ts';
import type { ReplyTokens, Turn, TurnStep } from './turn.ts';
import { listWorkPeriods, type WorkPeriod } from './working-time.ts';

export interface StoredTurn extends Turn {
  readonly id: string;
}

export interface TurnSource {
  /** The turn that the next prompt started. */
  after(turn: StoredTurn): StoredTurn | null;
  before(turn: StoredTurn): StoredTurn | null;
  /** The turns of the sub-agents that these links lead to. */
  linked(links: readonly string[]): StoredTurn[];
  readonly readCall: ReadCallEffect;
}

const NO_AGENT_STEPS: RunStep = {
  kind: 'event',
  event: 'omitted',
  text: "[... this sub-agent's own steps are not in the history ...]",
};

/** Gathers the steps and tokens of one invocation's run from its turns and their sub-agents. */
export class RunCollector {
  readonly steps: RunStep[] = [];
  readonly agents: Turn[] = [];
  readonly ownReplies: ReplyTokens[] = [];
  readonly ownPeriods: WorkPeriod[] = [];
  readonly awaited = new AwaitedAgents();
  readonly visited = new Set<string>();
  tokens: Tokens = NO_TOKENS;
  lastAt = 0;

  constructor(
    private readonly invocation: string,
    private readonly source: TurnSource,
  ) {}

  addStep(step: RunStep, owner: string | null): void {
    this.steps.push(this.markOwner(step, owner));
  }

  /** Adds a turn from the step `from` on, and as far as the run goes. */
  addTurn(turn: StoredTurn, from: number, skills: SkillsInCharge, agent: string | null): void {
    this.visited.add(turn.id);
    const owners: (string | null)[] = [];
    for (const stored of turn.steps.slice(from)) {
      const { load, links, waitedMs, task, ...step } = stored;
      // The call that loaded the skill is left out, so that an execution reads the same by every route.
      const isStart = load === this.invocation;
      const owner = isStart ? null : skills.takeStep(stored);
      if (!isStart && owner === null) break;
      owners.push(owner);
      if (agent === null) this.awaited.take(stored);
      if (!isStart && step.kind !== 'load') this.addStep(agent === null ? step : { ...step, agent }, owner);
      this.addAgents(stored, skills.owner);
    }

    const periods = listWorkPeriods(turn);
    for (const [index, reply] of turn.spending.entries()) {
      const position = reply.step - from;
      const owner = position < owners.length ? owners[position] : skills.owner;
      if (position < 0 || (position >= owners.length && owner === null)) continue;
      const period = periods[index] as WorkPeriod;
      this.tokens = addTokens(this.tokens, reply);
      this.lastAt = Math.max(this.lastAt, period.to);
      if (owner !== this.invocation) continue;
      this.ownReplies.push(reply);
      this.ownPeriods.push(period);
    }
    if (skills.owner !== null) this.lastAt = Math.max(this.lastAt, turn.lastAt);
  }

  /** The awaited reports that came only after the user had moved on. */
  findLateReports(from: StoredTurn | null, owner: string | null): RunStep[] {
    const reports: RunStep[] = [];
    let turn = from;
    for (let read = 0; turn && this.awaited.count > 0 && read < MAX_TURNS; read++) {
      for (const step of turn.steps) {
        if (step.kind === 'report' && this.awaited.take(step))
          reports.push(this.markOwner({ kind: 'report', text: step.text }, owner));
      }
      turn = this.source.after(turn);
    }
    return reports;
  }

  private markOwner(step: RunStep, owner: string | null): RunStep {
    return owner === null || owner === this.invocation ? step : { ...step, handedTo: owner };
  }

  private addAgents(step: TurnStep, owner: string | null): void {
    if (step.links === undefined || owner === null) return;
    const children = this.source.linked(step.links);
    if (children.length === 0 && step.kind === 'tool' && !step.failed) this.addStep(NO_AGENT_STEPS, owner);
    for (const child of children) {
      if (this.visited.has(child.id)) continue;
      this.agents.push(child);
      const skills = new SkillsInCharge({ invocation: owner, loadedByModel: false }, 1, this.source.readCall);
      this.addTurn(child, 0, skills, child.agent ?? 'agent');
    }
  }
}
