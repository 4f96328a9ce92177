import { isRoutineCommand } from './commands.ts';
import { countSessions, type PastRequest, type RequestHistory, weighWords } from './request-history.ts';
import { listStems } from './words.ts';

const MIN_PROMPTS = 5;
const MIN_SESSIONS = 4;
/** A longer prompt describes a task of its own, in which any word may come up. */
const MAX_KEYWORDS = 12;
/** The share of the prompts with a word that must lead to the command. Half as much if the command has that word. */
const MIN_PRECISION = 0.6;
/** With no command to go by, prompts must share this many keywords, and this share of all that they have. */
const MIN_SHARED_KEYWORDS = 3;
const MIN_OVERLAP = 0.6;
/** A reply such as "yes, please go ahead" repeats too, in any language, but it starts no session. */
const MIN_OPENERS = 3;

/** Prompts that ask for one job. */
export interface RequestHabit {
  readonly requests: readonly PastRequest[];
  /** The stems of the words that they share. */
  readonly stems: readonly string[];
  /** A command's name once for each prompt that led to it, the main command first. */
  readonly commands: readonly string[];
}

const isOften = (requests: readonly PastRequest[]): boolean =>
  requests.length >= MIN_PROMPTS && countSessions(requests) >= MIN_SESSIONS;
const mostFirst = (a: RequestHabit, b: RequestHabit): number => b.requests.length - a.requests.length;

/** The prompts with the word that most often led to this command. */
function findCommandHabit(history: RequestHistory, open: ReadonlySet<PastRequest>, command: string): RequestHabit | [] {
  const ran = history.withCommand(command).filter((request) => open.has(request));
  if (!isOften(ran) || isRoutineCommand(command)) return [];
  const weigh = weighWords(history, history.withCommand(command));
  const own = listStems(command);
  const [best] = [...new Set(ran.flatMap(({ stems }) => [...stems]))]
    .flatMap((stem): RequestHabit | [] => {
      const requests = ran.filter(({ stems }) => stems.has(stem));
      if (!isOften(requests)) return [];
      const precision = requests.length / history.withStem(stem).filter((request) => open.has(request)).length;
      const leadsTo = own.has(stem)
        ? precision >= MIN_PRECISION / 2
        : precision >= MIN_PRECISION && weigh(stem).isTelling;
      return leadsTo ? { requests, stems: [stem], commands: requests.map(() => command) } : [];
    })
    .sort(mostFirst);
  return best ?? [];
}

/** Habits with mostly the same prompts are steps of one job, as `npm version` and `npm publish` are. */
function joinSteps(habits: readonly RequestHabit[]): RequestHabit[] {
  const jobs: RequestHabit[] = [];
  for (const habit of habits.toSorted(mostFirst)) {
    const index = jobs.findIndex(
      ({ requests }) => 2 * habit.requests.filter((each) => requests.includes(each)).length >= habit.requests.length,
    );
    const job = jobs[index];
    if (job) jobs[index] = { ...job, commands: [...job.commands, ...habit.commands] };
    else jobs.push(habit);
  }
  return jobs;
}

function isAlike(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  const shared = [...a].filter((stem) => b.has(stem)).length;
  return shared >= MIN_SHARED_KEYWORDS && shared / (a.size + b.size - shared) >= MIN_OVERLAP;
}

/** Prompts in nearly the same words, for jobs such as a review, which no command marks. */
function findWordedHabits(history: RequestHistory, requests: readonly PastRequest[]): RequestHabit[] {
  const left = new Set(requests.filter(({ stems }) => stems.size >= MIN_SHARED_KEYWORDS));
  const habits: RequestHabit[] = [];
  for (const { stems, opensSession } of left) {
    if (!opensSession) continue;
    const rarest = [...stems]
      .map(history.withStem)
      .sort((a, b) => a.length - b.length)
      .slice(0, 2);
    const alike = [...new Set(rarest.flat())].filter((other) => left.has(other) && isAlike(stems, other.stems));
    if (!isOften(alike) || alike.filter((other) => other.opensSession).length < MIN_OPENERS) continue;
    const shared = [...stems].filter(
      (stem) => 2 * alike.filter((other) => other.stems.has(stem)).length > alike.length,
    );
    habits.push({ requests: alike, stems: shared, commands: [] });
    for (const request of alike) left.delete(request);
  }
  return habits;
}

/** The jobs that these prompts ask for again and again, the most frequent first. */
export function findHabits(history: RequestHistory, requests: readonly PastRequest[]): RequestHabit[] {
  const short = requests.filter(({ stems }) => stems.size <= MAX_KEYWORDS);
  const open = new Set(short);
  const steps = history.commands.flatMap((command) => findCommandHabit(history, open, command));
  const taken = new Set(steps.flatMap((habit) => habit.requests));
  const worded = findWordedHabits(
    history,
    short.filter((request) => !taken.has(request)),
  );
  return [...joinSteps(steps), ...worded].sort(mostFirst);
}
