import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { formatLocalDate } from '../../core/base/time.ts';
import { errorCode } from '../../core/base/user-error.ts';
import type { Battle, BattleSummary } from '../../core/domain/battle.ts';
import type { Paths } from '../../core/system/paths.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';
import { announceWrittenFile } from '../../core/system/written-files.ts';
import { listBattles, loadBattle } from '../../engine/store/battles.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { isSameBattle } from './battles.ts';
import type { TrialResults } from './run-trials.ts';
import type { TrialSchedule } from './trial-schedule.ts';
import { renderGroundTruth } from './view/ground-truth.ts';
import { renderBattleReport } from './view/report.ts';

const PROJECT_FOLDER = '.skill-picker';
/** Outside a repository, one of these makes a folder a project. */
const PROJECT_MARKS = ['.git', '.claude', 'CLAUDE.md', PROJECT_FOLDER];

function findProjectFolder({ home }: Paths, { origin, project }: Battle, { checkout }: TrialSchedule): string | null {
  if (origin.kind !== 'by-hand' || project === null) return null;
  const marked = PROJECT_MARKS.some((mark) => fs.existsSync(path.join(project, mark)));
  const top = checkout?.root ?? (marked ? project : null);
  return top === null || top === home ? null : path.join(top, PROJECT_FOLDER);
}

/** Reserves the first free pair of file names. The exclusive write keeps two processes from taking the same pair. */
function reserveFileNames(folder: string, day: string): { report: string; truth: string } {
  fs.mkdirSync(folder, { recursive: true });
  for (let number = 1; ; number++) {
    const stem = number === 1 ? day : `${day}-${number}`;
    const [report, truth] = [path.join(folder, `report-${stem}.md`), path.join(folder, `ground-truth-${stem}.md`)];
    if (fs.existsSync(truth)) continue;
    try {
      fs.writeFileSync(report, '', { flag: 'wx' });
      return { report, truth };
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
  }
}

/** The report of an earlier battle that this one only repeats, if it is still there. */
export function findSameReport(store: Store, battle: Battle): string | null {
  const gist = ({ project, commit, problem, outcome }: BattleSummary): unknown[] => [project, commit, problem, outcome];
  const same = listBattles(store).find((other) => {
    if (other.report === null || !isDeepStrictEqual(gist(other), gist(battle))) return false;
    const whole = loadBattle(store, other.id);
    return whole !== null && isSameBattle(whole, battle) && fs.existsSync(other.report);
  });
  return same?.report ?? null;
}

/** Writes the report with the ground truth beside it, and returns the report's path. */
export function writeBattleReport(
  { paths, now }: Workspace,
  battle: Battle,
  schedule: TrialSchedule,
  { scored, pairs }: Pick<TrialResults, 'scored' | 'pairs'>,
  judgeName: string,
): string {
  const day = formatLocalDate(now());
  const { tasks, judged } = schedule;
  const writeIn = (folder: string): string => {
    const { report, truth } = reserveFileNames(folder, day);
    const context = { day, tasks, judge: judged ? judgeName : null, truthFile: path.basename(truth), home: paths.home };
    writePrivateFile(truth, renderGroundTruth(battle, context));
    writePrivateFile(report, renderBattleReport(battle, scored, context, pairs));
    announceWrittenFile(truth);
    return report;
  };
  const inProject = findProjectFolder(paths, battle, schedule);
  try {
    if (inProject !== null) return writeIn(inProject);
  } catch {
    // If the project is not writable, fall back to the state folder, so that a paid report is not lost.
  }
  return writeIn(path.join(paths.state, 'battles'));
}
