import type { ParsedRequest, StoredRequest } from '../../core/domain/request.ts';
import type { Redact } from '../../core/redact/redact.ts';
import { HERE_TEXT_START, splitCommands } from '../../core/text/split-commands.ts';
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
const CLOSED_QUOTES = /^(?:[^'"\\]|\\[\s\S]|'[^']*'|"(?:[^"\\]|\\[\s\S])*")*/;

function cutCommandLine(line: string): string {
  return line.length > MAX_COMMAND_LINE ? line.slice(0, line.lastIndexOf(' ', MAX_COMMAND_LINE) + 1) : line;
}

function listCommandNames(line: string): string[] {
  const end = line.search(HERE_TEXT_START);
  const code = CLOSED_QUOTES.exec(end < 0 ? line : line.slice(0, end))?.[0] ?? '';
  return splitCommands(code)
    .map(nameJobCommand)
    .filter((name) => name !== null);
}

/** Drops all that is not needed to recognise a job: the rest of the prompt, and the commands' arguments. */
export function summarizeRequest(request: ParsedRequest, redact: Redact): StoredRequest {
  const { id, session, project, at, text, commandLines, serverTools, unknownSkills } = request;
  const [opening = ''] = text.slice(0, REDACTED_LENGTH).split(PASTED_BLOCK, 1);
  const names = new Set(serverTools);
  for (const line of [...new Set(commandLines.map(cutCommandLine))].slice(0, MAX_COMMAND_LINES)) {
    if (names.size < MAX_COMMANDS) for (const name of listCommandNames(line)) names.add(name);
  }
  return {
    ...{ id, session, project, at },
    text: redact(opening).trim().slice(0, MAX_OPENING).replace(HALF_CHARACTER, ''),
    commands: names.size === 0 ? [] : redact([...names].slice(0, MAX_COMMANDS).join('\n')).split('\n'),
    unknownSkills: unknownSkills.map((name) => redact(name.slice(0, MAX_OPENING))),
  };
}
