import type { Dimension } from '../scripted-questions.ts';

/** A yes/no question that takes reading to answer. Yes is good. */
export interface JudgedQuestion {
  readonly id: string;
  readonly dimension: Dimension;
  readonly question: string;
  /** A no fails the gate. These apply to every skill. */
  readonly critical: boolean;
}

const critical = (id: string, dimension: Dimension, question: string): JudgedQuestion => ({
  id,
  dimension,
  question,
  critical: true,
});
const other = (id: string, dimension: Dimension, question: string): JudgedQuestion => ({
  id,
  dimension,
  question,
  critical: false,
});

export const JUDGED_QUESTIONS: readonly JudgedQuestion[] = [
  critical(
    'recognisable',
    'discovery',
    'From the description alone, could a model tell which requests are meant for this skill?',
  ),
  other(
    'users-words',
    'discovery',
    'Does the description use words that a user would type, in more than one phrasing?',
  ),
  other(
    'neighbours',
    'discovery',
    'Is the description specific enough not to claim requests that the body does nothing for?',
  ),
  critical(
    'no-contradiction',
    'clarity',
    'Can all of the instructions be obeyed at once, with none contradicting another?',
  ),
  other('concrete', 'clarity', 'Does each instruction name something to do, and not just a quality to aim for?'),
  other('reasons', 'clarity', 'Does each strict or surprising rule come with its reason?'),
  other('one-term', 'clarity', 'Is each thing called by one name throughout?'),
  other(
    'no-loopholes',
    'clarity',
    'Are firm rules free of exceptions that the reader may grant itself, such as "unless it seems unnecessary"?',
  ),
  other(
    'in-order',
    'structure',
    'Do the steps stand in the order in which they are done, with each warning at its step?',
  ),
  other(
    'when-to-read',
    'structure',
    'Does the body say when to read or run each of the other files that it points to?',
  ),
  other(
    'no-filler',
    'structure',
    'Is it free of passages that repeat others or explain what a capable model already knows?',
  ),
  critical(
    'guards-harm',
    'robustness',
    'Is it free of steps that destroy, publish or spend something with no check or consent before them?',
  ),
  other(
    'prerequisites',
    'robustness',
    'Does it check for the tools, files and access that it needs before it relies on them?',
  ),
  other('on-failure', 'robustness', 'Does it say what to do when a step that is likely to fail does fail?'),
  other(
    'ages-well',
    'robustness',
    'Is it free of statements that time will make false, such as "the new API" or "until March"?',
  ),
  critical(
    'keeps-promise',
    'completeness',
    'Does the body give instructions for everything that the description promises?',
  ),
  other(
    'stands-alone',
    'completeness',
    'Could a reader who has never met the author follow it without guessing at a name, path or term?',
  ),
  other('says-done', 'completeness', 'Does it say what the finished result looks like, or how to check it?'),
];
