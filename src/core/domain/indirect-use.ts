import { quickHashText } from '../base/quick-hash.ts';

interface Occasion {
  readonly session: string;
  readonly project: string | null;
  readonly at: number;
}

/** The model read or changed the SKILL.md in this folder. */
export interface SkillFileAccess extends Occasion {
  readonly kind: 'read' | 'edit';
  /** The same in every copy of the transcript. */
  readonly id: string;
  readonly folder: string;
}

/** A hook gave the model some text, which may be a skill's. */
export interface HookText extends Occasion {
  readonly kind: 'hook';
  /** From `hashLines`. The text itself is not kept. */
  readonly lines: readonly number[];
}

/** A sign that a skill's text reached the model without an invocation. */
export type IndirectUseSign = SkillFileAccess | HookText;

/** How a skill was in use without being invoked. */
export interface IndirectUse {
  /** Sessions in which a skill that names it had the model read it. */
  readonly read: number;
  /** Sessions in which a hook gave the model its text. */
  readonly injected: number;
}

/** Shorter lines, such as fences and common headings, occur in any text. */
const MIN_LINE_LENGTH = 10;
const MAX_LINES = 2000;

/** Hooks wrap a skill's text, drop its frontmatter or filter it, so texts are compared line by line. */
export function hashLines(text: string): number[] {
  const lines = text.split('\n', MAX_LINES).map((line) => line.trim());
  return [...new Set(lines.filter((line) => line.length >= MIN_LINE_LENGTH).map(quickHashText))];
}
