import { revisionBody } from '../../../core/domain/revision.ts';
import { REDACTED } from '../../../core/redact/redact.ts';
import type { Expansion, LoadedSkill, SkillTemplates } from '../../transcript-format.ts';

/**
 * What Claude Code replaces as it loads a skill: inline commands, variables, and arguments by place or by name.
 * It also drops the backslash that keeps `\$1` from being an argument.
 */
const PLACEHOLDER =
  /(```!\s[\s\S]*?```|!`[^`]+`|\$\{(?:CLAUDE_[A-Z_]+|user_config\.\w+)\}|\\?\$(?:ARGUMENTS\[\d+\]|ARGUMENTS|\w+))/;
/** How many candidate positions are tried for each piece of fixed text. */
const MAX_POSITIONS = 32;

/** Arguments may hold a heading or an open fence, which must not move the start or the end of the log. */
function normalizeRunText(text: string, args: string): string {
  if (!/^ {0,3}(#{1,2}[ \t]|```|~~~)/m.test(args)) return revisionBody(text);
  const standIn = '\0arguments\0';
  return revisionBody(text.replaceAll(args, standIn)).replaceAll(standIn, () => args.replace(/\r\n?/g, '\n'));
}

/** Removes the arguments that Claude Code appends to a skill that has no placeholder for them. */
export function parseExpansion(body: string, args: string): Expansion & { readonly appended: boolean } {
  const exact = args ? body.lastIndexOf(`\nARGUMENTS: ${args}`) : -1;
  const at = exact >= 0 || args === '' ? exact : body.lastIndexOf('\n\nARGUMENTS: ');
  return { text: normalizeRunText(at < 0 ? body : body.slice(0, at), args), args, appended: at >= 0 };
}

/** On their way into a text, arguments lose their quotes and gain backslashes and spaces that keep `!` from running. */
function stripEscapes(text: string): string {
  return text.replace(/[\s\\"']+/g, '');
}

/** Returns a test of whether a piece of a run's text can have come from these arguments. */
function createArgumentTest(args: string): (piece: string) => boolean {
  let bare: string | undefined;
  // A secret is detected by the words around it, so it may be masked in only the arguments or only the text.
  const isRewritten = args.includes(REDACTED) || args.includes('${CLAUDE_');
  return (piece) => {
    if (args.includes(piece)) return true;
    if (args === '') return false;
    if (isRewritten && piece.split('\n').length <= args.split('\n').length) return true;
    bare ??= stripEscapes(args);
    return piece.split(REDACTED).every((part) => bare?.includes(stripEscapes(part)));
  };
}

function canFill(placeholder: string, filling: string, isArgument: (piece: string) => boolean): boolean {
  if (!/^\\?\$/.test(placeholder) || filling === placeholder || `\\${filling}` === placeholder) return true;
  return placeholder.startsWith('${') ? !filling.includes('\n') : isArgument(filling);
}

/** Whether loading `template` with the run's arguments could have given the run's text. */
export function expandsTo(template: string, { text, args }: Expansion): boolean {
  if (template === text) return true;
  const [head = '', ...rest] = template.split(PLACEHOLDER).map((part) => part.trim());
  const isArgument = createArgumentTest(args);
  let ends = text.startsWith(head) ? [head.length] : [];
  for (let index = 0; index < rest.length && ends.length > 0; index += 2) {
    // Placeholders with nothing between them fill one gap together.
    const group = [rest[index] ?? ''];
    while (rest[index + 1] === '' && index + 2 < rest.length) {
      index += 2;
      group.push(rest[index] ?? '');
    }
    const literal = rest[index + 1] ?? '';
    const fits = (gap: string): boolean =>
      group.some((placeholder) => canFill(placeholder, gap, isArgument)) ||
      (group.length > 1 &&
        gap
          .replaceAll(args || ' ', ' ')
          .split(/\s+/)
          .every((word) => isArgument(word) || group.join('').includes(word)));
    const reaches = (start: number): boolean => ends.some((end) => end <= start && fits(text.slice(end, start).trim()));

    if (index + 2 >= rest.length) return text.endsWith(literal) && reaches(text.length - literal.length);
    const next: number[] = [];
    let start = text.indexOf(literal, ends[0]);
    for (let tries = 0; start >= 0 && tries < MAX_POSITIONS; tries++, start = text.indexOf(literal, start + 1)) {
      if (reaches(start)) next.push(start + literal.length);
    }
    ends = next;
  }
  return false;
}

function fixedLength(template: string): number {
  return template.split(PLACEHOLDER).reduce((sum, part, index) => sum + (index % 2 ? 0 : part.length), 0);
}

function splitAtWord(text: string, word: string): string[] {
  const parts = text.split(word);
  const joined = [parts[0] ?? ''];
  for (const part of parts.slice(1)) {
    const before = joined.at(-1) ?? '';
    if (/\w$/.test(before) || /^\w/.test(part)) joined[joined.length - 1] = before + word + part;
    else joined.push(part);
  }
  return joined;
}

/** The likeliest template behind one run, for a revision that was never seen on disk. */
export function guessTemplate({ text, args }: Expansion): string {
  if (args === '') return text;
  const whole = splitAtWord(text, args);
  if (whole.length > 1) return whole.join('$ARGUMENTS');
  const words = args.split(/\s+/).map((word) => word.replace(/^["']|["']$/g, ''));
  return words
    .slice(0, 9)
    .reduce((guess, word, place) => (word ? splitAtWord(guess, word).join(`$${place}`) : guess), text);
}

/**
 * The template behind two runs with different arguments, if there is one. Comparing two runs distinguishes an argument
 * placeholder from the same words in the skill's own text.
 */
function commonTemplate(one: Expansion, other: Expansion): string | null {
  if (one.args === '' || one.args === other.args) return null;
  const [head = '', ...parts] = one.text.split(one.args);
  if (parts.length === 0 || !other.text.startsWith(head.trimEnd())) return null;
  let template = head;
  let at = head.length;
  for (const part of parts) {
    const own = other.text.startsWith(one.args + part, at) && !other.text.startsWith(other.args + (part || '\0'), at);
    template += (own ? one.args : '$ARGUMENTS') + part;
    at += (own ? one.args : other.args).length + part.length;
  }
  return expandsTo(template, other) ? template : null;
}

function createMatcher({ body, args }: LoadedSkill): (template: string) => boolean {
  const run = parseExpansion(body, args);
  // What looks like appended arguments may be the skill's own line, "ARGUMENTS: $ARGUMENTS".
  return (template) =>
    expandsTo(template, run) ||
    (run.appended &&
      /\nARGUMENTS: /.test(template) &&
      expandsTo(template, { text: normalizeRunText(body, args), args }));
}

export const claudeSkillTemplates: SkillTemplates = {
  createMatcher,
  expandsTo,
  fixedLength,
  infer({ body, args, folder, session }, samples) {
    const { text, appended } = parseExpansion(body, args);
    const sample = { text, args: appended ? '' : args };
    const shared = samples.map((other) => commonTemplate(sample, other) ?? commonTemplate(other, sample));
    let template = shared.find((each) => each !== null) ?? guessTemplate(sample);
    if (folder !== null) template = template.replaceAll(folder, () => `\${CLAUDE_SKILL_DIR}`);
    if (session.length >= 32) template = template.replaceAll(session, () => `\${CLAUDE_SESSION_ID}`);
    return { template, sample };
  },
};
