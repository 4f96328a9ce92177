import { Document, isCollection, isNode, isScalar, type Node, visit } from 'yaml';
import { type Assertion, DEFAULT_EXPECT, type Suite, type Task } from '../../core/domain/suite.ts';
import { parseSuite } from './suite-file.ts';

type Lines = readonly string[];

export interface SuiteComments {
  readonly heading: Lines;
  /** Above a top-level key. */
  readonly sections?: Partial<Record<keyof Suite, Lines>>;
  /** Above an assertion or task with this id. */
  readonly items?: ReadonlyMap<string, Lines>;
  /** Beside a trigger prompt. */
  readonly prompts?: ReadonlyMap<string, string>;
  readonly footer?: Lines;
}

const PATTERN_KEYS = ['input', 'says', 'matches'];
const COMMENT_WIDTH = 110;
const FLOW_WIDTH = 100;

/** Users' text must not be able to end the comment that holds it. */
function comment(lines: Lines = []): string | null {
  const fold = new RegExp(`\\S.{0,${COMMENT_WIDTH}}(?= |$)|\\S+`, 'g');
  const folded = lines.flatMap((line) => line.replace(/[\s\p{Cc}]+/gu, ' ').match(fold) ?? ['']);
  return folded.map((line) => ` ${line}`).join('\n') || null;
}

/** Keys with no value are left out of the file. */
function omitDefault<T>(value: T, isDefault: boolean): T | undefined {
  return isDefault ? undefined : value;
}

const unlessEmpty = <T>(list: readonly T[]): readonly T[] | undefined => omitDefault(list, list.length === 0);

function assertionToYaml({ id, kind, text, critical, weight, expect, when, check }: Assertion): object {
  const optional = {
    critical: critical || undefined,
    weight: omitDefault(weight, weight === 1),
    expect: omitDefault(expect, expect === DEFAULT_EXPECT),
  };
  return { id, kind, text, ...optional, when: when ?? undefined, check: check ?? undefined };
}

/** A task as it is written in a suite's file. Keys with no value are undefined. */
export function taskToYaml(task: Task): object {
  const { id, category, prompt, followUps, truth, confirmed, commit, files, setup, commands, assertions } = task;
  const start = { commit: commit ?? undefined, files, setup };
  const lists = { commands: unlessEmpty(commands), assertions: unlessEmpty(assertions.map(assertionToYaml)) };
  return { id, category, prompt, followUps, truth: unlessEmpty(truth), confirmed, ...start, ...lists };
}

/** Formats checks as the manual does: short checks on one line, and patterns in single quotes. */
function styleChecks(document: Document): void {
  visit(document, {
    Pair(_, { key, value }) {
      const name = isScalar(key) ? String(key.value) : '';
      if (PATTERN_KEYS.includes(name) && isScalar(value) && !/\p{Cc}/u.test(`${value.value}`))
        value.type = 'QUOTE_SINGLE';
      if ((name !== 'check' && name !== 'when') || !isCollection(value)) return;
      visit(value, {
        Collection(_key, node) {
          node.flow = JSON.stringify(node).length <= FLOW_WIDTH;
        },
      });
    },
  });
}

export function buildSuiteDocument(suite: Suite, comments: SuiteComments): Document {
  const { should, shouldNot } = suite.triggers;
  const triggers = { should: unlessEmpty(should), shouldNot: unlessEmpty(shouldNot) };
  const written = {
    category: suite.category ?? undefined,
    turns: omitDefault(suite.turns, suite.turns === 1),
    assertions: unlessEmpty(suite.assertions.map(assertionToYaml)),
    tasks: unlessEmpty(suite.tasks.map(taskToYaml)),
    triggers: omitDefault(triggers, should.length + shouldNot.length === 0),
  };
  const document = new Document(written, { aliasDuplicateObjects: false });
  styleChecks(document);
  document.commentBefore = comment(comments.heading);
  document.comment = comment(comments.footer);
  const annotate = (node: unknown, notes: Partial<Node>): unknown => isNode(node) && Object.assign(node, notes);
  visit(document, {
    Pair(index, { key }) {
      const lines = comments.sections?.[(isScalar(key) ? key.value : key) as keyof Suite];
      annotate(key, { commentBefore: comment(lines), spaceBefore: index !== 0 });
      return visit.SKIP;
    },
  });
  for (const list of ['assertions', 'tasks'] as const) {
    for (const [index, { id }] of suite[list].entries()) {
      const commentBefore = comment(comments.items?.get(id));
      annotate(document.getIn([list, index], true), { commentBefore, spaceBefore: index > 0 });
    }
  }
  for (const list of ['should', 'shouldNot'] as const) {
    for (const [index, prompt] of suite.triggers[list].entries()) {
      const note = comments.prompts?.get(prompt);
      annotate(document.getIn(['triggers', list, index], true), { comment: note ? comment([note]) : null });
    }
  }
  return document;
}

/** The text of a suite's file. It is parsed before it is returned, so it always loads. */
export function formatSuiteYaml(suite: Suite, comments: SuiteComments): string {
  const text = buildSuiteDocument(suite, comments).toString({ lineWidth: 0 });
  parseSuite('the new suite', text);
  return text;
}
