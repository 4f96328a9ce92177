import type { ShellCommand } from '../../../core/text/split-commands.ts';
import { type Call, listOutputLines } from '../calls.ts';
import { isGlue, isViewer } from './command-roles.ts';

/** Errors are printed first or last. What lies deeper in the output of a call that succeeded is content. */
const EDGE_LINES = 2;
/** A program starts a complaint with its name or a word such as "error", and a colon. */
const ERROR_START = /^(\S+ ?:|npm (error|ERR!)|unknown|unrecognized|invalid|HTTP|'\S+')/i;

export const listTerms = (text: string): string[] =>
  text.toLowerCase().match(/-{0,2}[\p{L}\d_][\p{L}\d_.-]*(?<!\.)/gu) ?? [];

/** The lines in which a shell call may report an error. A pipe or a later command can hide one behind exit code 0. */
export function listErrorLines(call: Call): string[] {
  if (call.kind !== 'shell') return [];
  if (call.broke) return listOutputLines(call);
  if (call.step.failed || !/[|;\n]|\$\(|curl/.test(call.target)) return [];
  const lines = listOutputLines(call);
  return lines.filter(
    (line, index) => (index < EDGE_LINES || index >= lines.length - EDGE_LINES) && ERROR_START.test(line),
  );
}

/** The commands of a call that may have printed this error. More than one means that the output does not tell. */
export function listSuspects(call: Call, error: string): ShellCommand[] {
  const commands = call.commands();
  const terms = new Set(listTerms(error));
  const signer = /^(?:\S*[/\\])?([\w.-]+) ?:/.exec(error)?.[1];
  const signed = commands.filter(({ program }) => program === signer);
  const working = commands.filter((command) => !isGlue(command));
  const mayBeContent = !call.broke && commands.some(isViewer) && listOutputLines(call).length > 2 * EDGE_LINES;
  const candidates = signed.length > 0 ? signed : mayBeContent ? [] : working;
  const named = candidates.filter(({ program, args }) =>
    [program, ...args].some((word) => terms.has(word.toLowerCase())),
  );
  return named.length > 0 ? named : candidates;
}
