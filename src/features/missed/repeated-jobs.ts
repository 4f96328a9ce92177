import { parseServerTool } from '../../agents/registry/tools.ts';
import { groupBy } from '../../core/base/maps.ts';
import type { RepeatedJob } from '../../core/domain/missed-job.ts';
import { findHabits, type RequestHabit } from './habits.ts';
import { findCommonPhrases } from './phrases.ts';
import type { PastRequest, RequestHistory } from './request-history.ts';
import { tallyRequests } from './tally.ts';
import { splitWords } from './words.ts';

/** One call of a name that does not exist is a slip, unless its job is often asked for. */
const MIN_UNKNOWN_CALLS = 2;
const MAX_NAME_WORDS = 3;

/** The usual spelling of each word that the prompts share. */
function spellStems({ requests, stems }: RequestHabit): string[] {
  const words = requests.flatMap(({ text }) =>
    splitWords(text).map(({ start, end, stem }) => ({ stem, spelling: text.slice(start, end).toLowerCase() })),
  );
  return stems.flatMap((wanted) => {
    const spellings = groupBy(
      words.filter(({ stem }) => stem === wanted),
      ({ spelling }) => spelling,
    );
    return [...spellings].sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? [];
  });
}

/** `commit` for `git commit`, and `create-issue` for a server's `create_issue`. */
function suggestName(command: string | undefined, words: readonly string[]): string {
  const text =
    command === undefined
      ? words.join(' ')
      : (parseServerTool(command)?.tool ?? command.replace(/^\S+ (api |run )?|\.\w+$/g, ''));
  return (
    text
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.slice(0, MAX_NAME_WORDS)
      .join('-') ?? 'my-skill'
  );
}

/**
 * The jobs that are often asked for, then the other skills that the model calls in vain. `covered` are the prompts
 * that a skill fits, and `exists` tells whether a name is a skill's by now.
 */
export function listRepeatedJobs(
  history: RequestHistory,
  covered: ReadonlySet<PastRequest>,
  exists: (name: string) => boolean,
): RepeatedJob[] {
  const skillless = history.requests.filter((request) => request.loaded.length === 0 && !covered.has(request));
  const calls = skillless.flatMap((request) => request.unknownSkills.map((name) => ({ name, request })));
  const unknown = groupBy(
    calls.filter(({ name }) => !exists(name)),
    ({ name }) => name,
  );

  const jobs = findHabits(history, skillless).map((habit): RepeatedJob => {
    const { requests, commands } = habit;
    const words = spellStems(habit);
    const suggested = suggestName(commands[0], words);
    const called = [...unknown].find(
      ([name, its]) => name === suggested || its.every(({ request }) => requests.includes(request)),
    );
    if (called) unknown.delete(called[0]);
    const phrases = new Set([
      ...words.filter((word) => commands[0]?.endsWith(` ${word}`)),
      ...findCommonPhrases(history, requests),
    ]);
    return {
      ...tallyRequests(requests, commands, [...phrases]),
      name: called?.[0] ?? suggested,
      unknownCalls: called?.[1].length ?? 0,
    };
  });
  const others = [...unknown].flatMap(([name, its]): RepeatedJob | [] => {
    const requests = [...new Set(its.map(({ request }) => request))];
    if (requests.length < MIN_UNKNOWN_CALLS) return [];
    return { ...tallyRequests(requests, [], findCommonPhrases(history, requests)), name, unknownCalls: its.length };
  });
  return [...jobs.filter(({ name }) => !exists(name)), ...others];
}
