import { findTool, readMainInput } from '../../../agents/registry/tools.ts';
import { escapeRegExp } from '../../../core/base/pattern.ts';
import type { RunStep } from '../../../core/domain/execution.ts';
import type { DetectedIncident, Detector } from '../detector.ts';

/** How many commands after the shortened output may be the one that fetches it again. */
const MAX_COMMANDS_BETWEEN = 6;

/** One field cut to a length, as in jq's `.body[0:100]` or a script's `.body.slice(0, 100)`. */
const FIELD_LIMIT = /\.(?<field>[A-Za-z_]\w*)(?:\[0?:|\.(?:slice|substring|substr)\(0, ?)(?<size>\d+)[\])]/gi;
/** The whole output cut to a length. */
const OUTPUT_LIMIT =
  /(?:\| *(?:(?:head|tail) +-(?:[nc] *)?|cut +-c *1?-|select(?:-object)? +-(?:first|last) +)|--(?:limit|max-count|tail)[ =])(?<size>\d+)/gi;

interface Limit {
  readonly text: string;
  readonly size: number;
  readonly field: string | undefined;
}

function findLimits(text: string): Limit[] {
  return [...text.matchAll(FIELD_LIMIT), ...text.matchAll(OUTPUT_LIMIT)].map(({ 0: found, groups }) => ({
    text: found,
    size: Number(groups?.size),
    field: groups?.field,
  }));
}

const flatten = (command: string): string => command.replace(/\\\r?\n/g, ' ').replace(/[ \t]+/g, ' ');

/** The command whose output the limit cuts, without the limit: `git log --stat` for `cd x && git log --stat | head -5`. */
function readProducer(command: string, limit: Limit): string {
  const before = command.slice(0, command.indexOf(limit.text)).replace(/'[^']*$/, '');
  const pipeline = before.split(/&&|;|\n|\$\(|`/).findLast((part) => part.trim() !== '') ?? '';
  return (pipeline.split('|')[0] ?? '').replace(/ 2>\S+/g, '').trim();
}

const readProgram = (producer: string): string => producer.split(' ', 2).join(' ');

function fetchesAgain(later: string, producer: string, limit: Limit): boolean {
  const limits = findLimits(later).filter(({ field }) => field === limit.field);
  if (limits.some(({ size }) => size <= limit.size)) return false;
  if (limit.field === undefined) return new RegExp(`${escapeRegExp(producer)}( 2>\\S+)? *($|[|;&>\\n]|--)`).test(later);
  // The field is read (`.body`, `{id, body}`), and not written (`body=...`).
  return (
    later.includes(readProgram(producer)) && new RegExp(`\\.${limit.field}\\b|[{,] *${limit.field} *[,}]`).test(later)
  );
}

/** The commands that worked from `start` on, in the same thread. After an edit or new words, a repeat has other reasons. */
function* listNextCommands(steps: readonly RunStep[], start: number): Iterable<{ index: number; command: string }> {
  for (let index = start, found = 0; index < steps.length && found <= MAX_COMMANDS_BETWEEN; index++) {
    const step = steps[index];
    if (step?.kind === 'user') return;
    if (step?.kind !== 'tool' || step.agent !== steps[start]?.agent) continue;
    const kind = findTool(step.name)?.kind;
    if (kind === 'edit' || kind === 'write') return;
    if (kind !== 'shell' || step.failed) continue;
    found++;
    yield { index, command: flatten(readMainInput(step) ?? '') };
  }
}

function findRefetch(
  steps: readonly RunStep[],
  line: string,
  written: Limit,
): { index: number; command: string } | null {
  for (const [start, step] of steps.entries()) {
    if (step.kind !== 'tool' || step.failed || findTool(step.name)?.kind !== 'shell') continue;
    const command = flatten(readMainInput(step) ?? '');
    // Models often raise the number a little, and still come up short.
    const limit = findLimits(command).find(({ field, size }) => field === written.field && size >= written.size);
    if (limit === undefined) continue;
    const producer = readProducer(command, limit);
    // `| head -20` is common, so it is the text's only on the text's own program.
    if (producer === '' || (limit.field === undefined && !line.includes(readProgram(producer)))) continue;
    const again = [...listNextCommands(steps, start)]
      .slice(1)
      .find((next) => fetchesAgain(next.command, producer, limit));
    if (again) return again;
  }
  return null;
}

/** The text cuts a command's output short, and the run then fetches what was cut. That is waste, but no trouble. */
export const findRedoneWork: Detector = ({ execution: { steps }, skill }) =>
  skill.text
    .split('\n')
    .filter((line) => /[-:=, nc]\d/.test(line))
    .flatMap((line) =>
      findLimits(flatten(line)).flatMap((limit): DetectedIncident | [] => {
        const again = findRefetch(steps, flatten(line), limit);
        if (again === null) return [];
        return {
          kind: 'redone',
          step: again.index,
          quote: again.command,
          subject: limit.text,
          trouble: false,
          key: limit.field ?? readProgram(readProducer(flatten(line), limit)),
          place: { skill, line: line.trim() },
        };
      }),
    );
