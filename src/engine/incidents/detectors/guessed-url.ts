import type { ShellCommand } from '../../../core/text/split-commands.ts';
import type { Detector, ReceivedSkill } from '../detector.ts';
import { listErrorLines, listSuspects } from '../shell/command-error.ts';
import { nameCommand } from '../shell/command-roles.ts';
import { findFault } from '../shell/error-messages.ts';
import { listGivenCommands } from '../skill-text/given-commands.ts';
import { fillsIn, isBlank } from '../skill-text/match-command.ts';
import { searchSkills } from '../skill-text/mentions.ts';

/** A shorter address is only the root of an API, under which the model is free to look around. */
const MIN_FIXED_PARTS = 3;

const findUrl = ({ args }: ShellCommand): string =>
  args.find((word) => /^\S+\/\S+$/.test(word))?.replace(/\?.*/, '') ?? '';

const listFixedParts = (command: ShellCommand): string[] =>
  findUrl(command)
    .split('/')
    .filter((part) => !isBlank(part));

/** The command in the text whose address this one extends by one part, and the address without its values. */
function findModel(
  skill: ReceivedSkill,
  command: ShellCommand,
): { skill: ReceivedSkill; line: string | null; shape: string; suggestion?: string } | null {
  const url = findUrl(command);
  const [parent, last] = [url.replace(/\/[^/]*$/, ''), url.replace(/.*\//, '').replace(/.*\d.*/, '*')];
  const alike = listGivenCommands(skill).filter((given) => nameCommand(given) === nameCommand(command));
  if (alike.some((given) => fillsIn(findUrl(given), url))) return null;
  for (const given of alike) {
    const fixed = listFixedParts(given);
    if (fixed.length < MIN_FIXED_PARTS || !fillsIn(findUrl(given), parent)) continue;
    // The text may have the address for one item elsewhere, with its values in other places.
    const forOne = alike.find(
      (other) => listFixedParts(other).join() === fixed.join() && isBlank(findUrl(other).replace(/.*\//, '')),
    );
    const suggestion = last === '*' ? forOne?.text : undefined;
    return { skill, line: given.lines[0] ?? null, shape: [...fixed, last].join('/'), suggestion };
  }
  return null;
}

/** The model built an address from another one in the text, and was wrong. */
export const findGuessedUrls: Detector = ({ skill, calls }) =>
  calls.flatMap((call) => {
    const fault = findFault(listErrorLines(call));
    if (fault?.kind !== 'http') return [];
    for (const command of listSuspects(call, fault.line)) {
      const model = command.mayFail ? null : searchSkills(skill, call, (each) => findModel(each, command));
      if (model === null) continue;
      const key = `${nameCommand(command)} ${model.shape}:guessed`;
      return {
        kind: 'command-failed',
        step: call.index,
        quote: fault.line,
        subject: command.text,
        key,
        guessed: true,
        place: model,
        ...(model.suggestion && { suggestion: model.suggestion }),
      };
    }
    return [];
  });
