import { pluralize } from '../../../core/base/strings.ts';
import { formatIsoTime, formatLocalDate } from '../../../core/base/time.ts';
import type { MissedUses, RepeatedJob, RequestTally } from '../../../core/domain/missed-job.ts';

const quoteAll = (phrases: readonly string[]): string => phrases.map((phrase) => `"${phrase}"`).join(', ');

function describeTally({ prompts, sessions, firstAt, lastAt }: RequestTally): string {
  const days = [...new Set([formatLocalDate(firstAt), formatLocalDate(lastAt)])].join(' to ');
  return `${pluralize(prompts, 'prompt')} in ${pluralize(sessions, 'session')}, ${days}`;
}

/** The description of a skill that is not installed is not known, so nothing can be said to be lacking from it. */
export function describeMissedUses(missed: MissedUses, isInstalled: boolean): string {
  const lead = isInstalled ? 'Its description lacks' : 'You said';
  const phrases = missed.phrases.length > 0 ? ` ${lead} ${quoteAll(missed.phrases)}.` : '';
  const more = missed.notOffered > 0 ? ` For ${missed.notOffered} more, the model had not been shown the skill.` : '';
  return `Its job was done without it for ${describeTally(missed)}.${phrases}${more}`;
}

export function describeRepeatedJob(job: RepeatedJob): string {
  const { name, commands, phrases, unknownCalls } = job;
  const unknown = `The model called a skill named ${name} ${unknownCalls === 1 ? 'once' : `${unknownCalls} times`}, and there is none`;
  const ran = commands.map((command) => `\`${command}\``).join(', ');
  const sentences = [
    `${describeTally(job)}${phrases.length > 0 ? `: ${quoteAll(phrases)}` : ''}.`,
    ran && `The model ran ${ran}.`,
    unknownCalls > 0 && `${unknown}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export function tallyToJson(tally: RequestTally): object {
  return {
    ...tally,
    firstAt: formatIsoTime(tally.firstAt),
    lastAt: formatIsoTime(tally.lastAt),
    examples: tally.examples.map((example) => ({ ...example, at: formatIsoTime(example.at) })),
  };
}
