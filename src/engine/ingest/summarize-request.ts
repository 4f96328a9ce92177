import type { ParsedRequest, StoredRequest } from '../../core/domain/request.ts';
import type { Redact } from '../../core/redact/redact.ts';
import { HERE_TEXT_START, type ShellCommand, splitCommands } from '../../core/text/split-commands.ts';
import { nameJobCommand } from '../incidents/shell/name-job-command.ts';

const MAX_OPENING = 200;
/** A secret that the cut would split is only recognised whole, so more is redacted than is kept. */
const REDACTED_LENGTH = 600;
const PASTED_BLOCK = /```|-----BEGIN/;
const HALF_CHARACTER = /[\ud800-\udbff]$/;
const MAX_COMMANDS = 12;
/** Splitting command lines is most of what this costs the import, and a long turn shows its job early. */
const MAX_COMMAND_LINES = 12;
const MAX_COMMAND_LINE = 240;
/** As far as its quotes are closed. The text after an open quote would be taken for commands. */
const CLOSED_QUOTES = /^(?:[^'"\\]+|\\[\s\S]|'[^']*'|"(?:[^"\\]|\\[\s\S])*")*/;

function cutCommandLine(line: string): string {
  return line.length > MAX_COMMAND_LINE ? line.slice(0, line.lastIndexOf(' ', MAX_COMMAND_LINE) + 1) : line;
}

function listCommands(line: string): ShellCommand[] {
  const end = line.search(HERE_TEXT_START);
  return splitCommands(CLOSED_QUOTES.exec(end < 0 ? line : line.slice(0, end))?.[0] ?? '');
}

/** The server tools and then the commands that a turn began with. */
function nameFirstCommands({ commandLines, serverTools }: ParsedRequest): string[] {
  const names = new Set(serverTools);
  const lines: string[] = [];
  for (const whole of commandLines) {
    if (names.size >= MAX_COMMANDS || lines.length >= MAX_COMMAND_LINES) break;
    const line = cutCommandLine(whole);
    if (lines.includes(line)) continue;
    lines.push(line);
    for (const command of listCommands(line)) {
      const name = nameJobCommand(command);
      if (name !== null) names.add(name);
    }
  }
  return [...names].slice(0, MAX_COMMANDS);
}

/** Drops all that is not needed to recognise a job: the rest of the prompt, and the commands' arguments. */
export function summarizeRequest(request: ParsedRequest, redact: Redact): StoredRequest {
  const { id, session, project, at, text, unknownSkills } = request;
  const [opening = ''] = text.slice(0, REDACTED_LENGTH).split(PASTED_BLOCK, 1);
  const names = nameFirstCommands(request);
  return {
    id,
    session,
    project,
    at,
    text: redact(opening).trim().slice(0, MAX_OPENING).replace(HALF_CHARACTER, ''),
    commands: names.length === 0 ? [] : redact(names.join('\n')).split('\n'),
    unknownSkills: unknownSkills.map((name) => redact(name.slice(0, MAX_OPENING))),
  };
}
