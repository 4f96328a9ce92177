import type { Detector } from '../detector.ts';
import { listErrorLines, listTerms } from '../shell/command-error.ts';
import { NO_PROGRAM } from '../shell/error-messages.ts';
import { listGivenCommands } from '../skill-text/given-commands.ts';
import { matchGivenCommand } from '../skill-text/match-command.ts';
import { allowsFailure, searchSkills } from '../skill-text/mentions.ts';
import { EXPECTS_ABSENCE } from '../skill-text/wording.ts';

/** What POSIX shells and cmd.exe exit with, in any language. Git Bash reports 9009 as 49. */
const NOT_FOUND_CODES = [127, 9009, 49];

/** A program that the skill says to run is not installed. */
export const findMissingPrograms: Detector = ({ skill, calls }) =>
  calls.flatMap((call) => {
    const lines = listErrorLines(call);
    const byCode =
      NOT_FOUND_CODES.includes(call.step.exitCode ?? 0) || /CommandNotFoundException/.test(call.step.output);
    const worded = lines.filter((line) => NO_PROGRAM.test(line));
    for (const quote of worded.length === 0 && byCode ? lines.slice(0, 1) : worded) {
      // The message starts with the name of the shell, and a script's own errors with that of the script.
      const terms = listTerms(quote.replace(/^\S*(sh|\(eval\)):/, ''));
      const command = call.commands().find(
        ({ launcher, program, script }) =>
          // Windows answers `python3` with a message about "Python".
          [launcher, launcher.replace(/3$/, '')].some((name) => terms.includes(name)) &&
          (script === null || launcher !== program.toLowerCase()),
      );
      if (command === undefined || command.mayFail) continue;
      const { launcher } = command;
      const place = searchSkills(skill, call, (each) => {
        const followed = matchGivenCommand(each, command)?.given;
        const given =
          followed?.launcher === launcher
            ? followed
            : listGivenCommands(each).find((other) => other.launcher === launcher);
        return given && { skill: each, line: given.lines[0] ?? null };
      });
      const asksIfInstalled =
        /^(--version|-v|version)$/.test(command.args.join(' ')) && EXPECTS_ABSENCE.test(place?.skill.text ?? '');
      if (
        place === null ||
        asksIfInstalled ||
        (command.script === null && allowsFailure(place.skill, place.line ?? ''))
      )
        continue;
      return {
        kind: 'missing',
        step: call.index,
        quote,
        subject: launcher,
        key: `program:${launcher}`,
        certain: true,
        place,
      };
    }
    return [];
  });
