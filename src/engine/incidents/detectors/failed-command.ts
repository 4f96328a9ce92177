import type { ShellCommand } from '../../../core/text/split-commands.ts';
import { type Call, quoteFailure } from '../calls.ts';
import type { Detector, InspectedRun, ReceivedSkill } from '../detector.ts';
import { listErrorLines, listSuspects, listTerms } from '../shell/command-error.ts';
import { isEverydayTool, isProbe, isViewer, isWorkCheck, nameCommand, runsHooks } from '../shell/command-roles.ts';
import { type CommandFault, findFault, NO_PROGRAM, OUTAGE } from '../shell/error-messages.ts';
import { type CommandMatch, isBlank, matchGivenCommand } from '../skill-text/match-command.ts';
import { allowsFailure, searchSkills, toSkillFile } from '../skill-text/mentions.ts';

const LOCAL_SERVER = /\blocalhost\b|127\.0\.0\.1/;

/** A command of the run, and the one in a skill's text that it follows. */
interface FollowedCommand extends CommandMatch {
  readonly skill: ReceivedSkill;
  readonly command: ShellCommand;
}

/** Errors quote a flag with or without its dashes and its value. */
function isNamedIn(flag: string, error: string): boolean {
  const bare = (term: string): string => term.replace(/^-+|=.*/g, '').toLowerCase();
  return listTerms(error).some((term) => bare(term) === bare(flag));
}

/** Whether the error is about what the text gives, and not about a flag or a value that the model added. */
function isFaultOfText(
  { skill, command, given, asWritten }: FollowedCommand,
  { kind, line }: CommandFault,
  call: Call,
): boolean {
  // A server on this machine is the work in progress.
  if (kind === 'http') return !isWorkCheck(command) && !isViewer(command) && !LOCAL_SERVER.test(command.text);
  // A script with a name like `check.sh` is still at fault if it is the skill's own, or the shell could not start it.
  const isUnstarted = call.step.exitCode === 126 || call.step.exitCode === 127;
  if (kind === 'setup' && command.script !== null && (isUnstarted || toSkillFile(skill, command.script))) return true;
  // A test or a compiler prints the errors of the code, with a place or after other lines. Its own come first.
  const position = listErrorLines(call).indexOf(line);
  if (
    (isWorkCheck(command) || runsHooks(command)) &&
    (kind === 'setup'
      ? !line.includes(command.program) || runsHooks(command)
      : position > 2 || /\.\w+[:(]\d/.test(line))
  )
    return false;
  if (kind === 'setup') return command.script !== null || asWritten;
  const [used, written] = [new Set(listTerms(command.args.join(' '))), new Set(listTerms(given.text))];
  const named = listTerms(line).filter((term) => used.has(term));
  if (named.some((term) => !written.has(term))) return false;
  if (kind === 'reference') return named.length > 0 && !isProbe(command);
  return asWritten || given.args.some((word) => word.startsWith('-') && isNamedIn(word, line));
}

/** For an error that says nothing of its cause: whether the rest of the run shows that the command does not work. */
function staysBroken(
  { calls }: InspectedRun,
  call: Call,
  { skill, command, given, asWritten }: FollowedCommand,
): boolean {
  const later = calls.filter(({ index, step }) => index > call.index && !step.failed);
  const ownFile = command.script && toSkillFile(skill, command.script);
  const hasStarted = call.step.exitCode !== 127;
  if (
    ownFile &&
    hasStarted &&
    later.some(({ kind, target }) => kind === 'edit' && toSkillFile(skill, target) === ownFile)
  )
    return true;
  if (isProbe(command) || isViewer(command) || isWorkCheck(command) || isEverydayTool(command)) return false;
  // A script that reports findings exits with 1 too.
  const saysError =
    call.step.failure === 'timeout' ||
    /error|exception|fatal|failed|could not|cannot|unable|usage:|エラー|失敗|오류|실패|erro|falh|fall[oó]/i.test(
      call.step.output,
    );
  if (!saysError || (!asWritten && command.script === null)) return false;
  const name = nameCommand(given);
  return !later.some(
    (other) =>
      other.target.includes(command.program) &&
      other.commands().some((each) => `${nameCommand(each)} `.startsWith(`${name} `)),
  );
}

/** Texts say "if the script fails, stop" of any script, so that is no plan for the skill's own being broken. */
function isPlannedFor({ skill, command, given }: FollowedCommand): boolean {
  return command.mayFail || (command.script === null && allowsFailure(skill, given.lines.at(-1) ?? ''));
}

/** Stays the same when the text around the command is reworded, so that two failed forms of it are one problem. */
function nameCause({ command, given }: FollowedCommand, fault: CommandFault | null): string {
  if (fault === null || fault.kind === 'setup') return command.script === null ? nameCommand(given) : command.program;
  const url = fault.kind === 'http' ? given.args.find((word) => word.includes('/')) : undefined;
  const path = url
    ?.split('/')
    .filter((part) => !isBlank(part))
    .join('/');
  const flag = given.args.find((word) => word.startsWith('-') && isNamedIn(word, fault.line));
  return [[nameCommand(given), path ?? flag ?? []].flat().join(' '), fault.kind].join(':');
}

/** A command that the skill's text gives did not work as written, whatever the exit code. */
export const findFailedCommands: Detector = (run) =>
  run.calls.flatMap((call) => {
    const lines = listErrorLines(call);
    const fault = findFault(lines);
    if (
      fault === null &&
      (!call.broke || lines.length === 0 || lines.some((line) => OUTAGE.test(line) || NO_PROGRAM.test(line)))
    )
      return [];
    const quote = fault?.line ?? quoteFailure(call);
    const suspects = listSuspects(call, quote).map((command) =>
      searchSkills(run.skill, call, (skill): FollowedCommand | null => {
        const match = matchGivenCommand(skill, command);
        return match && { ...match, skill, command };
      }),
    );
    // If the model's own command may be the one that failed, the skill gets the benefit of the doubt.
    if (!suspects.every((each) => each !== null)) return [];
    const isBroken = (each: FollowedCommand): boolean =>
      (!isPlannedFor(each) || fault?.kind === 'usage') &&
      (fault ? isFaultOfText(each, fault, call) : staysBroken(run, call, each));
    const isTraceable = fault !== null && fault.kind !== 'setup';
    const blamed = isTraceable || suspects.every(isBroken) ? suspects.find(isBroken) : undefined;
    if (blamed === undefined) return [];
    const { skill, command, given, asWritten } = blamed;
    const quoted = given.lines.slice(1).find((line) => line.length > 10 && call.step.output.includes(line));
    const file = command.script === null || fault?.kind === 'usage' ? null : toSkillFile(skill, command.script);
    return {
      kind: 'command-failed',
      step: call.index,
      quote,
      subject: command.text,
      key: nameCause(blamed, fault),
      certain: fault?.kind === 'usage' && asWritten && suspects.length === 1,
      place: file === null ? { skill, line: quoted ?? given.lines[0] ?? null } : { skill, file, line: null },
    };
  });
