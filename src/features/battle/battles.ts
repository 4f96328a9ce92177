import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { readUserModel } from '../../agents/claude/headless/login.ts';
import { DAY } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';
import { type Battle, type BattleTasks, confirmedTasks, DEFAULT_REPEATS } from '../../core/domain/battle.ts';
import { type Contender, DEFAULT_TIMEOUT_MS } from '../../core/domain/trial.ts';
import { EQUAL_WEIGHTS } from '../../core/domain/trial-score.ts';
import { listBattles, loadBattle } from '../../engine/store/battles.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { makeNamesUnique } from './contender-names.ts';

/** An alias such as "sonnet" can move to a new model, so older trials are not compared with new ones. */
export const TRIAL_REUSE_MS = 7 * DAY;
const MAX_CONTENDERS = 20;

export interface BattleRequest extends BattleTasks, Partial<Pick<Battle, 'origin' | 'problem' | 'commit'>> {
  /** Includes the baseline, if it takes part. */
  readonly contenders: readonly Contender[];
  readonly project: string | null;
  readonly settings?: Partial<Battle['settings']>;
  /** Uses no trial of an earlier battle. */
  readonly fresh?: boolean;
}

/** Whether both plan the same trials and grading. Either may have been through JSON in the store. */
export function isSameBattle(one: Battle, other: Battle): boolean {
  const define = ({ settings, tasks, assertions, contenders }: Battle): unknown =>
    JSON.parse(JSON.stringify([{ ...settings, stopEarly: undefined }, tasks, assertions, contenders]));
  return isDeepStrictEqual(define(one), define(other));
}

export function withTasks(battle: Omit<Battle, keyof BattleTasks | 'status'>, from: BattleTasks): Battle {
  const { assertions, tasks, suiteFile, copiedFrom } = from;
  const status = confirmedTasks(from).length > 0 ? 'queued' : 'needs-tasks';
  return { ...battle, assertions, tasks, suiteFile, copiedFrom, status };
}

/** Stores nothing and starts nothing. */
export function createBattle({ paths, now }: Workspace, request: BattleRequest): Battle {
  const contenders = makeNamesUnique(request.contenders);
  if (contenders.length < 2) {
    throw new UserError('A battle needs two contenders.', 'Name another skill, or keep the baseline in.');
  }
  if (contenders.length > MAX_CONTENDERS) {
    throw new UserError(
      `That makes ${contenders.length} contenders, and the limit is ${MAX_CONTENDERS}.`,
      'Name the skills that do this job one by one.',
    );
  }
  const createdAt = now();
  const unscored = { score: null, interval: [0, 100], trials: 0, failed: 0, beatsBaseline: false } as const;
  const battle: Omit<Battle, keyof BattleTasks | 'status'> = {
    id: randomBytes(4).toString('hex'),
    createdAt,
    ranAt: null,
    origin: request.origin ?? { kind: 'by-hand' },
    problem: request.problem ?? null,
    project: request.project,
    commit: request.commit ?? null,
    contenders,
    settings: {
      repeats: DEFAULT_REPEATS,
      stopEarly: request.settings?.repeats === undefined,
      models: [readUserModel(paths)],
      tools: [],
      timeoutMs: DEFAULT_TIMEOUT_MS,
      weights: EQUAL_WEIGHTS,
      judging: {},
      ...request.settings,
    },
    reuseSince: request.fresh ? createdAt : createdAt - TRIAL_REUSE_MS,
    outcome: {
      standings: contenders.map(({ name }) => ({ name, ...unscored })),
      winner: null,
      repeatsToTell: null,
      beatCurrent: [],
      tiers: [],
      caveats: [],
    },
    stop: null,
    costUsd: 0,
    report: null,
  };
  return withTasks(battle, request);
}

/** Finds a battle by its id or a prefix of it. */
export function requireBattle(store: Store, id: string): Battle {
  const fitting = listBattles(store).filter((battle) => id !== '' && battle.id.startsWith(id.toLowerCase()));
  const battle = fitting.length === 1 && loadBattle(store, fitting[0]?.id ?? '');
  if (battle) return battle;
  throw new UserError(
    fitting.length > 1 ? `The ids of several battles start with "${id}".` : `There is no battle "${id}".`,
    'Run skill-health battle --list to see them.',
  );
}
