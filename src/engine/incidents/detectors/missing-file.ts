import { fileName } from '../../../core/text/split-commands.ts';
import { type Call, quoteFailure } from '../calls.ts';
import type { Detector, ReceivedSkill } from '../detector.ts';
import { listErrorLines } from '../shell/command-error.ts';
import { isProbe, isWorkCheck } from '../shell/command-roles.ts';
import { NO_FILE, NO_PROGRAM } from '../shell/error-messages.ts';
import { listPathMentions, type PathMention, searchSkills, splitPath, toSkillFile } from '../skill-text/mentions.ts';
import { EXPECTS_ABSENCE, FORBIDS, HEDGES, READS, readWordsAround, WRITES } from '../skill-text/wording.ts';

interface AbsentFile {
  readonly path: string;
  readonly quote: string;
  /** How the run came upon its absence. A `probe` only looked whether it is there. */
  readonly use: 'run' | 'open' | 'probe';
  /** The program that was given the path, if any. */
  readonly program?: string;
}

function findAbsentFile(call: Call): AbsentFile | null {
  if (call.kind === 'read' && call.step.failure === 'no-file')
    return { path: call.target, quote: quoteFailure(call), use: 'open' };
  // PowerShell words a script that is not there as it does a program that is not installed.
  const namesScript = (line: string): boolean =>
    NO_PROGRAM.test(line) &&
    call.commands().some(({ script }) => /[/\\]/.test(script ?? '') && line.includes(`'${script}'`));
  for (const quote of listErrorLines(call).filter((line) => NO_FILE.test(line) || namesScript(line))) {
    for (const command of call.commands()) {
      if (command.mayFail || quote.includes(`${command.program}: line `)) continue;
      const paths = [command.script ?? '', ...(isWorkCheck(command) ? [] : command.args)];
      const path = paths.find(
        (word) => /[./\\]\w/.test(word) && !/[*\n]|\.{3}/.test(word) && quote.includes(fileName(word)),
      );
      if (path)
        return {
          path,
          quote,
          program: command.program,
          use: path === command.script ? 'run' : isProbe(command) ? 'probe' : 'open',
        };
    }
  }
  return null;
}

/** The first mention that tells the model to use the file, unless the text allows for its absence. */
function findRequirement(skill: ReceivedSkill, { path, use, program }: AbsentFile): PathMention | undefined {
  const mentions = listPathMentions(skill, path);
  const lines = mentions.length > 0 ? skill.text.split('\n') : [];

  const allowsAbsence = ({ lineIndex }: PathMention): boolean =>
    EXPECTS_ABSENCE.test(lines.slice(lineIndex, lineIndex + 3).join('\n'));
  if (use !== 'run' && mentions.some(allowsAbsence)) return undefined;
  return mentions.find(({ line, lineIndex, path: written, isSample }) => {
    if (FORBIDS.test(line) || !/[./]/.test(written)) return false;
    if (use === 'run' || toSkillFile(skill, path) !== null) return true;
    const words = readWordsAround(lines, lineIndex);
    const isGiven = use === 'open' && program !== undefined && line.includes(`${program} `);
    // Texts speak of README.md or package.json in passing. A path with a folder is meant.
    const isMeant = use === 'open' && !isSample && (written.includes('/') || line.includes(`@${written}`));
    if (!isGiven && (isSample || (!READS.test(words) && (!isMeant || WRITES.test(words))))) return false;
    const isOneOfMany = !written.includes('/') && (line.match(/\w\.[a-z]{2,4}\b/g) ?? []).length > 2;
    return !isOneOfMany && !HEDGES.test(words);
  });
}

/** Whether the run makes the file, or finds it where the text says: the model had only looked in the wrong place. */
function existsInRun(calls: readonly Call[], failed: Call, written: string): boolean {
  const isIt = (path: string): boolean => `/${splitPath(path).join('/')}`.endsWith(`/${written}`);
  return calls.some((call) => {
    if (call === failed || call.step.failed || !call.target.includes(fileName(written))) return false;
    if (call.kind !== 'shell') return call.kind !== 'search' && isIt(call.target);
    if (NO_FILE.test(call.step.output)) return false;
    const uses = call.commands().filter((command) => !command.mayFail && !isProbe(command));
    const redirected = call.target.match(/(?<=>\s?["']?)[^\s"'>]+/g) ?? [];
    return [...redirected, ...uses.flatMap(({ script, args }) => [script ?? '', ...args])].some(isIt);
  });
}

/** A file that the skill says to read or run is not there. */
export const findMissingFiles: Detector = ({ skill, calls }) =>
  calls.flatMap((call) => {
    const absent = findAbsentFile(call);
    const place = absent && searchSkills(skill, call, (each) => findRequirement(each, absent));
    if (!absent || !place) return [];
    // A script that was found only under another path does not run as the text gives it.
    const hasWrongPath =
      absent.use === 'run' &&
      place.line.includes(absent.path) &&
      !calls.some((other) => !other.step.failed && other.commands().some(({ script }) => script === absent.path));
    if (!hasWrongPath && existsInRun(calls, call, place.path)) return [];
    // A project may lack a file that others have. The skill's own folder is the same for all.
    const certain = absent.use === 'run' || toSkillFile(place.skill, absent.path) !== null;
    const { skill: owner, line, path } = place;
    return {
      kind: 'missing',
      step: call.index,
      quote: absent.quote,
      subject: path,
      key: `file:${path}`,
      certain,
      place: { skill: owner, line },
    };
  });
