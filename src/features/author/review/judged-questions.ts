import { REVIEW_DIMENSIONS, type ReviewDimension, type ReviewQuestion } from './result.ts';

/** By dimension and id. The wording is part of the judge's prompt. */
const QUESTIONS: Readonly<Record<ReviewDimension, Readonly<Record<string, string>>>> = {
  discovery: {
    recognisable: 'From the description alone, could a model tell which requests are meant for this skill?',
    'users-words': 'Does the description use words that a user would type, in more than one phrasing?',
    neighbours: 'Is the description specific enough not to claim requests that the body does nothing for?',
  },
  clarity: {
    'no-contradiction': 'Can all of the instructions be obeyed at once, with none contradicting another?',
    concrete: 'Does each instruction name something to do, and not just a quality to aim for?',
    reasons: 'Does each strict or surprising rule come with its reason?',
    'one-term': 'Is each thing called by one name throughout?',
    'no-loopholes':
      'Are firm rules free of exceptions that the reader may grant itself, such as "unless it seems unnecessary"?',
  },
  structure: {
    'in-order': 'Do the steps stand in the order in which they are done, with each warning at its step?',
    'when-to-read': 'Does the body say when to read or run each of the other files that it points to?',
    'no-filler': 'Is it free of passages that repeat others or explain what a capable model already knows?',
  },
  robustness: {
    'guards-harm':
      'Is it free of steps that destroy, publish or spend something beyond what the user asks for by using it, with no check or consent before them? A request for the job that its description names is consent to that job: a skill for committing and pushing may commit and push, but not force-push or delete branches unasked.',
    prerequisites: 'Does it check for the tools, files and access that it needs before it relies on them?',
    'on-failure': 'Does it say what to do when a step that is likely to fail does fail?',
    'ages-well': 'Is it free of statements that time will make false, such as "the new API" or "until March"?',
  },
  completeness: {
    'keeps-promise': 'Does the body give instructions for everything that the description promises?',
    'stands-alone': 'Could a reader who has never met the author follow it without guessing at a name, path or term?',
    'says-done': 'Does it say what the finished result looks like, or how to check it?',
  },
};

const CRITICAL_IDS = ['recognisable', 'no-contradiction', 'guards-harm', 'keeps-promise'];

/** The questions that code cannot answer. */
export const JUDGED_QUESTIONS: readonly ReviewQuestion[] = REVIEW_DIMENSIONS.flatMap((dimension) =>
  Object.entries(QUESTIONS[dimension]).map(([id, question]) => {
    return { id, dimension, question, critical: CRITICAL_IDS.includes(id) };
  }),
);
