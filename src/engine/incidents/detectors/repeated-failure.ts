import { getOrCreate } from '../../../core/base/maps.ts';
import { type Call, quoteFailure } from '../calls.ts';
import type { Detector } from '../detector.ts';
import { isGlue, isProbe, isViewer, isWorkCheck, nameCommand } from '../shell/command-roles.ts';
import { OUTAGE } from '../shell/error-messages.ts';
import { findInstruction } from '../skill-text/find-instruction.ts';
import { searchSkills } from '../skill-text/mentions.ts';

/** How many failures with one error are too many: for a tool that never works afterwards, and for one that does. */
const LIMITS = { forGood: 3, forAWhile: 5 } as const;

/** What a call tries to use. Null for calls that fail in the course of normal work. */
function nameTool(call: Call): string | null {
  if (call.kind !== 'shell') return call.step.name;
  const working = call.commands().filter((command) => !isGlue(command));
  const [first] = working;
  // Code that is typed in differs from call to call.
  const runsOwnCode = first?.script === null && /^(-[ce]?)?$/.test(first.args[0] ?? '');
  return !first || runsOwnCode || working.some(isWorkCheck) || isProbe(first) || isViewer(first)
    ? null
    : nameCommand(first);
}

/** Failed edits of different files, or fetches from different sites, are separate slips. */
function nameFailure(call: Call, tool: string): string {
  const error = quoteFailure(call)
    .replace(/\d+|(["'`]).*?\1|\S*[/\\]\S*/g, '')
    .slice(0, 60);
  const isPerTarget = call.kind === 'edit' || call.kind === 'write' || call.kind === 'read';
  const site = call.kind === 'web' && URL.canParse(call.target) ? new URL(call.target).host : '';
  return [tool, isPerTarget ? call.target : site, error].join('\n');
}

/** One tool failed again and again with the same error. */
export const findRepeatedFailures: Detector = ({ skill, calls }) => {
  const failed = calls.filter(
    ({ broke, step }) => broke && (step.failure ?? 'timeout') === 'timeout' && !OUTAGE.test(step.output),
  );
  if (failed.length < LIMITS.forGood) return [];
  const groups = new Map<string, { tool: string; failures: Call[] }>();
  for (const call of failed) {
    const tool = nameTool(call);
    if (tool !== null) getOrCreate(groups, nameFailure(call, tool), () => ({ tool, failures: [] })).failures.push(call);
  }
  return [...groups.values()].flatMap(({ tool, failures }) => {
    const last = failures.at(-1);
    if (!last || failures.length < LIMITS.forGood) return [];
    // Models give up on an edit and make it another way as a matter of course.
    const recovers =
      last.kind === 'edit' ||
      calls.some((call) => call.index > last.index && !call.step.failed && nameTool(call) === tool);
    if (recovers && failures.length < LIMITS.forAWhile) return [];
    const place = searchSkills(skill, last, (each) => findInstruction(each, last));
    return { kind: 'repeated-failure', step: last.index, quote: quoteFailure(last), subject: tool, key: tool, place };
  });
};
