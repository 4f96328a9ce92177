import { formatCommand, pluralize } from '../../../core/base/strings.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { ASSERTION_KINDS } from '../../../core/domain/suite.ts';
import { colorize, displayPath, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import {
  ASSERTIONS_WANTED,
  countRealRequests,
  type DraftWarning,
  NEAR_MISSES_WANTED,
  PROMPTS_WANTED,
  type SuiteDraft,
  type TriedAssertion,
} from '../draft/result.ts';

const MAX_RUNS_NAMED = 3;

export const DRAFT_WARNING_TEXTS: Readonly<Record<DraftWarning, string>> = {
  'never-applies': 'NEVER APPLIES: it applied to no past run. Widen it, or remove it.',
  'cannot-fail': 'CANNOT FAIL: any run meets this check, so it only raises the pass rate. Narrow it, or remove it.',
  'never-holds': 'NEVER HOLDS: no past run met it. Either the skill does not do this, or the assertion misses it.',
};

export function describePastResults({ met, unmet, notApplicable, cannotTell, errors }: TriedAssertion): string {
  const parts = [
    met + unmet > 0 && `held in ${met} of ${pluralize(met + unmet, 'run')}`,
    notApplicable > 0 && `did not apply to ${pluralize(notApplicable, 'run')}`,
    cannotTell > 0 && `the judge could not tell in ${pluralize(cannotTell, 'run')}`,
    errors > 0 && `could not be graded in ${pluralize(errors, 'run')}`,
  ];
  return parts.filter(Boolean).join(', ') || 'not tried';
}

export function describeDraftBasis({ model, executions }: SuiteDraft): string {
  return `from the skill's text and ${pluralize(executions, 'past run')}, ${model ? 'with a model' : 'without a model'}`;
}

/** What a person still has to add. */
export function listDraftGaps({
  assertions,
  should,
  shouldNot,
  manualOnly,
  corrected,
  model,
  added,
}: SuiteDraft): string[] {
  const kinds = ASSERTION_KINDS.filter((kind) => !assertions.some(({ assertion }) => assertion.kind === kind));
  const short = (count: number, { least }: { readonly least: number }, one: string, many?: string): string | false =>
    count < least && pluralize(least - count, `more ${one}`, many && `more ${many}`);
  const missing = [
    short(assertions.length, ASSERTIONS_WANTED, 'assertion'),
    !manualOnly &&
      short(should.length, PROMPTS_WANTED, 'prompt that should trigger it', 'prompts that should trigger it'),
    !manualOnly && short(shouldNot.length, NEAR_MISSES_WANTED, 'near miss', 'near misses'),
  ].filter(Boolean);
  const runs = corrected.slice(0, MAX_RUNS_NAMED).map(shortId).join(', ');
  return [
    !added && missing.length > 0 && `A full suite needs ${missing.join(', ')}.`,
    !added && kinds.length > 0 && `Kinds with no assertion yet: ${kinds.join(', ')}.`,
    !model && runs && `You corrected it after ${runs} (see skill-health show). Add what would have caught that.`,
    manualOnly && 'It has no triggers, since only you can invoke it.',
  ].filter((gap) => typeof gap === 'string' && gap !== '') as string[];
}

export function renderDraft(terminal: Terminal, draft: SuiteDraft, file: string, next: readonly string[]): string {
  const { skill, category, assertions, should, shouldNot, dropped, tasks, rejectedRequests } = draft;
  const warn = (text: string, indent: string): string => colorize(terminal, 'yellow', wrapText(terminal, text, indent));
  const rows = assertions.flatMap((tried) => {
    const { text, kind, check } = tried.assertion;
    return [
      wrapText(terminal, toSingleLine(text), '  ', '    '),
      colorize(terminal, 'dim', `    ${kind}, ${check ? 'checked' : 'judged'}: ${describePastResults(tried)}`),
      ...(tried.mark ? [warn(DRAFT_WARNING_TEXTS[tried.mark], '    ')] : []),
    ];
  });
  const real = countRealRequests(draft);
  const notes = [
    !draft.manualOnly &&
      `Triggers: ${pluralize(should.length, 'prompt')} and ${pluralize(shouldNot.length, 'near miss', 'near misses')}.`,
    rejectedRequests.length > 0 &&
      `The model rejected ${pluralize(rejectedRequests.length, 'real request')} as unfit to test triggering.`,
    tasks.length > 0 && `Tasks: ${tasks.length} from real runs. Each runs only once you set "confirmed: true".`,
    ...dropped.map(({ text, reason }) => `Dropped "${toSingleLine(text, 80)}": ${toSingleLine(reason, 200)}`),
    ...listDraftGaps(draft),
  ];
  const privacy = `It holds ${pluralize(real, 'real request')} from your history, each marked: read them before you commit or share it.`;
  const title = `${draft.added ? 'Added to the suite of' : 'Drafted a suite for'} ${toSingleLine(skill)} (${category}) ${describeDraftBasis(draft)}`;
  return [
    colorize(terminal, 'bold', wrapText(terminal, title)),
    '',
    ...rows,
    '',
    ...notes.flatMap((line) => (line ? wrapText(terminal, line, '', '  ') : [])),
    '',
    `Wrote ${displayPath(terminal, file)}`,
    ...(real > 0 ? [warn(privacy, '')] : []),
    `Edit it, then run: ${toSingleLine(formatCommand(...next))}`,
  ].join('\n');
}
