import { UserError } from '../../../core/base/user-error.ts';
import { errorGrade, type Grade } from '../../../core/domain/grade.ts';
import type { CostEstimate } from '../../../core/domain/model-call.ts';
import { loadRedactor } from '../../../core/redact/redact.ts';
import type { ModelQuestion, ReplyCache } from '../../../engine/llm/reply-cache.ts';
import { lintTarget, lintText } from '../../lint/lint-skill.ts';
import { createFileTarget } from '../../lint/targets.ts';
import { buildReviewRequest, collectJudgeFiles, type ReviewedSkill, toJudgedAnswer } from './judge-request.ts';
import { JUDGED_QUESTIONS } from './judged-questions.ts';
import { decideReviewGate, type Review, type ReviewAnswer, type ReviewQuestion } from './result.ts';
import { answerScriptedQuestions } from './scripted-questions.ts';

export interface ReviewOptions {
  readonly criticalOnly?: boolean;
  /** The file that holds the text, if any. Some rules need the file itself, such as the one on encoding. */
  readonly file?: string;
}

/** A review for which nothing has been paid yet. */
export interface PreparedReview {
  readonly estimate: CostEstimate;
  /** Calls the judge at most once. */
  finish(): Promise<Review>;
}

async function askScriptedQuestions(reviewed: ReviewedSkill, file: string | undefined): Promise<ReviewAnswer[]> {
  const ofText = async (): Promise<ReviewAnswer[]> =>
    answerScriptedQuestions((await lintText(reviewed.text, reviewed)).findings);
  if (file === undefined) return ofText();
  const target = createFileTarget(file);
  const { linted, subject } = lintTarget(target, await loadRedactor());
  if (subject === null) {
    const [cause] = linted.findings;
    throw new UserError(`${file} cannot be reviewed. ${cause?.message}`, cause?.fix ?? '');
  }
  const answers = answerScriptedQuestions(linted.findings);
  if (target.kind === 'skill') return answers;
  // Lint skips the skill-only rules for a legacy command, and a skipped rule must not count as a yes.
  const asSkill = await ofText();
  return answers.map((given, index) =>
    given.answer === 'yes' && asSkill[index]?.answer === 'no'
      ? { ...given, answer: 'not-applicable', reason: 'This is not required of a legacy command.' }
      : given,
  );
}

/** Without `replies` there is no judge, and only the scripted questions decide the gate. */
export async function prepareReview(
  replies: ReplyCache | null,
  reviewed: ReviewedSkill,
  options: ReviewOptions = {},
): Promise<PreparedReview> {
  const wanted = ({ critical }: ReviewQuestion): boolean => critical || !options.criticalOnly;
  const byScript = (await askScriptedQuestions(reviewed, options.file)).filter(wanted);
  const toReview = (answers: readonly ReviewAnswer[]): Review => ({ answers, gate: decideReviewGate(answers) });
  if (replies === null) return { estimate: { calls: 0, usd: 0 }, finish: async () => toReview(byScript) };

  const files = await collectJudgeFiles(reviewed);
  const questions = JUDGED_QUESTIONS.filter(wanted);
  const grades = new Map<string, Grade>();
  const record = (given: readonly Grade[]): void => {
    for (const grade of given) grades.set(grade.assertion, grade);
  };
  const unanswered = (): ReviewQuestion[] =>
    questions.filter(({ id }) => (grades.get(id)?.outcome ?? 'error') === 'error');
  const nextRequest = (): ModelQuestion<Grade[]> => buildReviewRequest(files, unanswered(), record);
  const estimateNext = (): CostEstimate => replies.estimate(unanswered().length > 0 ? [nextRequest()] : []);
  let failure = '';
  const askNext = async (): Promise<void> => {
    const reply = await replies.ask(nextRequest());
    if (reply.ok) record(reply.value);
    else failure = reply.failure.message;
  };

  // A cached reply may have left some questions without a valid answer. Only those are asked again.
  while (unanswered().length > 0 && estimateNext().calls === 0) await askNext();
  return {
    estimate: estimateNext(),
    async finish() {
      if (unanswered().length > 0) await askNext();
      const byJudge = questions.map((question) =>
        toJudgedAnswer(files, question, grades.get(question.id) ?? errorGrade(question.id, failure)),
      );
      return toReview([...byScript, ...byJudge]);
    },
  };
}
