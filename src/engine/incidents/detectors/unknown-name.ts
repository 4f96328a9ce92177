import type { CallFailure } from '../../../core/domain/execution.ts';
import { type Call, quoteFailure } from '../calls.ts';
import type { Detector } from '../detector.ts';
import { allowsFailure, findNameMention, findServerMention, searchSkills } from '../skill-text/mentions.ts';

const THINGS: Partial<Record<CallFailure, string>> = {
  'unknown-agent': 'agent',
  'unknown-skill': 'skill',
  'unknown-tool': 'tool',
};

function readName({ step, target }: Call): string {
  if (step.failure === 'unknown-tool') return step.name;
  return step.failure === 'unknown-skill' ? target.replace(/^\//, '') : (/'([^']+)'/.exec(step.output)?.[1] ?? '');
}

/** The skill names an agent, a skill or a tool that the client does not have. */
export const findUnknownNames: Detector = ({ skill, calls }) =>
  calls.flatMap((call) => {
    const thing = call.step.failure && THINGS[call.step.failure];
    if (!thing) return [];
    const name = readName(call);
    const place = searchSkills(skill, call, (each) => findNameMention(each, name) ?? findServerMention(each, name));
    const line = place?.line ?? '';
    // "commit" in a sentence is not the name of a skill.
    const isMarked =
      /[:_-]|^[A-Z]/.test(name) ||
      /agent|skill|task/i.test(line) ||
      line.split(name).some((part) => /[`'"/@*]$/.test(part));
    if (place === null || !isMarked || allowsFailure(place.skill, line)) return [];
    const alike = new Set(call.step.output.split(/[\s,]+/).filter((other) => other.endsWith(`:${name}`)));
    const [suggestion] = alike.size === 1 ? alike : [];
    // The model may have made up a server's tool, dropped a prefix that the text has, or taken a skill for an agent.
    const isMisread =
      !line.includes(name) ||
      line.includes(`:${name}`) ||
      (thing === 'agent' && /\bskill\b/i.test(line) && !/agent|task/i.test(line));
    return {
      kind: 'missing',
      step: call.index,
      quote: quoteFailure(call).replace(/(?<=\.) .*/, ''),
      subject: name,
      key: `${thing}:${name}`,
      certain: !isMisread,
      place,
      ...(suggestion && { suggestion }),
    };
  });
