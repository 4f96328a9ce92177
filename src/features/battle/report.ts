import fs from 'node:fs';
import path from 'node:path';
import { localDay } from '../../core/base/time.ts';
import { codeOf } from '../../core/base/user-error.ts';
import type { Battle } from '../../core/domain/battle.ts';
import type { Paths } from '../../core/system/paths.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { ScoredTrial } from './battle-outcome.ts';
import type { LineUp } from './line-up.ts';
import { battleReport } from './view/battle-report.ts';
import { groundTruth } from './view/ground-truth.ts';

const PROJECT_FOLDER = '.skill-picker';
/** Outside a repository, one of these makes a folder a project. */
const PROJECT_MARKS = ['.git', '.claude', 'CLAUDE.md', PROJECT_FOLDER];

function projectFolder({ home }: Paths, { origin, project }: Battle, { checkout }: LineUp): string | null {
  if (origin.kind !== 'by-hand' || project === null) return null;
  const marked = PROJECT_MARKS.some((mark) => fs.existsSync(path.join(project, mark)));
  const top = checkout?.root ?? (marked ? project : null);
  return top === null || top === home ? null : path.join(top, PROJECT_FOLDER);
}

/** Takes the first free pair of names, in a way that two processes cannot both succeed in. */
function reserveNames(folder: string, day: string): { report: string; truth: string } {
  fs.mkdirSync(folder, { recursive: true });
  for (let number = 1; ; number++) {
    const stem = number === 1 ? day : `${day}-${number}`;
    const [report, truth] = [path.join(folder, `report-${stem}.md`), path.join(folder, `ground-truth-${stem}.md`)];
    if (fs.existsSync(truth)) continue;
    try {
      fs.writeFileSync(report, '', { flag: 'wx' });
      return { report, truth };
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}

/** Writes the report with the ground truth beside it, and returns the report's path. */
export function writeReport(
  { paths, now }: Workspace,
  battle: Battle,
  lined: LineUp,
  scored: readonly ScoredTrial[],
  judgeName: string,
): string {
  const day = localDay(now());
  const { tasks, judged } = lined;
  const writeIn = (folder: string): string => {
    const { report, truth } = reserveNames(folder, day);
    const facts = { day, tasks, judge: judged ? judgeName : null, truthFile: path.basename(truth), home: paths.home };
    writePrivateFile(truth, groundTruth(battle, facts));
    writePrivateFile(report, battleReport(battle, scored, facts));
    return report;
  };
  const inProject = projectFolder(paths, battle, lined);
  try {
    if (inProject !== null) return writeIn(inProject);
  } catch {
    // A project that cannot be written to must not cost the user a report that was paid for.
  }
  return writeIn(path.join(paths.state, 'battles'));
}
