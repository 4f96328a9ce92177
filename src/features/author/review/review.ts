import { UserError } from '../../../core/base/user-error.ts';
import { errorGrade, type Grade } from '../../../core/domain/grade.ts';
import type { Estimate } from '../../../core/domain/model.ts';
import { loadRedactor } from '../../../core/redact/redact.ts';
import type { Question, Replies } from '../../../engine/llm/replies.ts';
import type { LintFinding } from '../../lint/lint.ts';
import { examine, lintText } from '../../lint/lint-skill.ts';
import { fileTarget } from '../../lint/targets.ts';
import { gateOf, type Review, type ReviewAnswer } from '../review.ts';
import { scriptedAnswers } from '../scripted-questions.ts';
import { judgedAnswer, judgeQuestion } from './judged.ts';
import { JUDGED_QUESTIONS, type JudgedQuestion } from './questions.ts';
import { type Reviewed, shownFiles } from './shown-files.ts';

export interface ReviewOptions {
  readonly criticalOnly?: boolean;
  /** Where the text is saved. A file shows more than its text, such as its encoding. */
  readonly file?: string;
}

/** A review for which nothing has been paid yet. */
export interface PreparedReview {
  readonly estimate: Estimate;
  /** With at most one call of the judge. */
  finish(): Promise<Review>;
}

function scripted(all: readonly LintFinding[]): ReviewAnswer[] {
  return scriptedAnswers(all).map(({ yes, findings, ...asked }) => ({
    ...asked,
    by: 'script',
    answer: yes ? 'yes' : 'no',
    reason: [...new Set(findings.map(({ message, fix }) => `${message} ${fix}`))].join('\n'),
    quote: null,
    file: findings[0]?.file ?? null,
    line: findings[0]?.line ?? null,
  }));
}

async function askScripts(reviewed: Reviewed, file: string | undefined): Promise<ReviewAnswer[]> {
  const ofText = async (): Promise<ReviewAnswer[]> => scripted((await lintText(reviewed.text, reviewed)).findings);
  if (file === undefined) return ofText();
  const target = fileTarget(file);
  const { linted, subject } = examine(target, await loadRedactor());
  if (subject === null) {
    const [cause] = linted.findings;
    throw new UserError(`${file} cannot be reviewed. ${cause?.message}`, cause?.fix ?? '');
  }
  const answers = scripted(linted.findings);
  if (target.kind === 'skill') return answers;
  // Lint spares a legacy command the rules for skills, and a rule that was not applied gives no yes.
  const asSkill = await ofText();
  return answers.map((given, index) =>
    given.answer === 'yes' && asSkill[index]?.answer === 'no'
      ? { ...given, answer: 'not-applicable', reason: 'A legacy command need not.' }
      : given,
  );
}

/** With no `replies`, only the scripted questions are asked, and the gate rests on them. */
export async function prepareReview(
  replies: Replies | null,
  reviewed: Reviewed,
  options: ReviewOptions = {},
): Promise<PreparedReview> {
  const wanted = ({ critical }: { readonly critical: boolean }): boolean => critical || !options.criticalOnly;
  const byScript = (await askScripts(reviewed, options.file)).filter(wanted);
  const reviewOf = (answers: readonly ReviewAnswer[]): Review => ({ answers, gate: gateOf(answers) });
  if (replies === null) return { estimate: { calls: 0, usd: 0 }, finish: async () => reviewOf(byScript) };

  const files = await shownFiles(reviewed);
  const questions = JUDGED_QUESTIONS.filter(wanted);
  const grades = new Map<string, Grade>();
  const note = (given: readonly Grade[]): void => {
    for (const grade of given) grades.set(grade.assertion, grade);
  };
  const open = (): JudgedQuestion[] => questions.filter(({ id }) => (grades.get(id)?.outcome ?? 'error') === 'error');
  const next = (): Question<Grade[]>[] => (open().length === 0 ? [] : [judgeQuestion(files, open(), note)]);
  let failure = '';
  const askNext = async (): Promise<void> => {
    for (const question of next()) {
      const reply = await replies.ask(question);
      if (reply.ok) note(reply.value);
      else failure = reply.failure.message;
    }
  };

  // A kept reply may have left some questions without a believable answer. Only those are asked again.
  while (open().length > 0 && replies.estimate(next()).calls === 0) await askNext();
  return {
    estimate: replies.estimate(next()),
    async finish() {
      await askNext();
      const byJudge = questions.map((question) =>
        judgedAnswer(files, question, grades.get(question.id) ?? errorGrade(question.id, failure)),
      );
      return reviewOf([...byScript, ...byJudge]);
    },
  };
}
