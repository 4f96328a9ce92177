import { escapeRegExp } from '../base/pattern.ts';

/** A pasted log or plan may hold any words, so only the opening of a message is read. */
const OPENING_LENGTH = 300;

/**
 * Each says that the work was wrong or unwanted, in English, Japanese, Korean, Portuguese, Spanish or Chinese. A bare
 * "no" or "don't" is as often an answer or a new instruction.
 */
const CORRECTIONS: readonly RegExp[] = [
  /^(no|nope|wait|stop|hold on)\b[\s,.!-]+(that'?s not|that is not|not (that|like|what|there)|you (should|were|have)|i (said|meant|asked|wanted|told))\b/,
  /(^|[.,!] ?|\b(but|and|no|hmm?) )(that'?s|that is|this is|it'?s|it is) (still |just |all |completely )?(wrong|incorrect|not (right|correct|what))\b/,
  /\bnot what i (asked|meant|wanted|said)\b/,
  /(?<!\b(if|whether|unless|sure|case|when|anything) )\byou('ve| have)? (still |just |also )?(forgot|forgotten|missed|skipped|ignored|broke|broken|misunderstood|misread)\b/,
  /(?<!\b(if|whether|unless|sure|case|when) )\byou (still )?(didn'?t|did not|shouldn'?t have|should not have|(weren'?t|were not|were) supposed to)\b/,
  /\bwhy (did|didn'?t|would) you\b/,
  /\bi (told you|asked you (not )?to|never asked|didn'?t ask|did not ask)\b/,
  /^(please |can you |no, )?(undo|revert|roll back) (that|this|it|those|these|your|what you)\b/,
  /\b(don'?t|do not|never) do (that|this)( again|[.!,]|$)/,
  /\bstill (doesn'?t work|does not work|not working|broken|failing|fails)\b/,
  /^(?!(if|when|what|which|why|check|find|see|tell|my|i)\b)(\S+ ){1,3}(is|are|was) (not correct|incorrect)\b/,
  /\byou('re| are| were)? (\w+ing|\w+ed|ran|took|chose|put \w+ in) (in |on |to |at )?the wrong\b/,
  /^(違う|違います|ちがう|ちがいます)|(それ|これ|そこ)は?(違う|違い(ます|ません))|そう(じゃな|ではな)|間違って(います|いる|る|ます)(?!か|場合|なら|箇所|ところ)/,
  /(と|って)(言った|言いました|頼んだ|指示した)(よ|の|はず|けど|が)|頼んで(い?ない|いません)|(なぜ|なんで|どうして).{0,30}(しなかった|したの|してないの|勝手に)|勝手に.{0,20}(ないで|するな)|元に戻して|やり直して|(が|を)(抜けて|漏れて|忘れて)(い?ます|い?る)(?!か)/,
  /그게 아니|그거 아니|그런 뜻이 아니|틀렸|잘못 ?(했|됐|되었|이해|수정|만들)(?!는지|으면|다면)|라고 했(잖|는데)|왜 .{0,30}(안 ?했|했어|마음대로|맘대로)|빠뜨렸|(빠졌|누락됐|누락되었)(?!는지|으면|다면|을)|빼먹었|되돌려|원래대로/,
  /(^|[.,!] ?|\b(isso|isto|eso|esto|mas|pero) )(está|esta|tá|ta|ficou|quedó) (tudo |todo )?(errado|incorreto|incorrecto|mal)\b|\bn[ãa]o (é|era|foi) (isso|o que eu)|\bno (es|era) (eso|lo que)/,
  /(?<!\b(se|si) )\b(você|voce|vc) (esqueceu|errou|ignorou|pulou|quebrou|não (fez|seguiu|deveria))|\beu (não pedi|já (disse|falei))|\bpor que (você|voce|vc) (não|fez|\w+ou)\b|^desfa(ça|z) |^(ainda )?falt(ou|aram|ó|aron) /,
  /(?<!\bsi )\b(te (olvidaste|equivocaste|saltaste|dije|faltó)|olvidaste|no te pedí|no hiciste)(?![a-z])|\bpor qué (no )?\w+(aste|iste)\b|^(deshaz|revierte) /,
  /^不对|不是我(要|说)的|你(搞|弄|理解)错|你(忘|漏)了/,
];

function normalizeText(text: string): string {
  return text.normalize('NFC').toLowerCase().replace(/[‘’]/g, "'").replace(/\s+/g, ' ').trim();
}

/** The start of what the user wrote themselves, in lower case. Empty for a command. */
export function readOpening(message: string): string {
  const ownWords = message
    .slice(0, 10 * OPENING_LENGTH)
    .replace(/```[\s\S]*?(```|$)|^\s*>.*|"[^"\n]*"|「[^」\n]*」/gm, ' ');
  const opening = normalizeText(ownWords).slice(0, OPENING_LENGTH);
  return /^[/<]/.test(opening) ? '' : opening;
}

/** Whether a user's message corrects the work before it. It would rather miss one than invent one. */
export function isCorrection(message: string): boolean {
  const opening = readOpening(message);
  return CORRECTIONS.some((pattern) => pattern.test(opening));
}

/** A passage of a memory file. */
export interface MemoryNote {
  readonly file: string;
  readonly line: number;
  readonly text: string;
  /** The text in lower case, computed once because every skill's name is searched for in it. */
  readonly folded: string;
  /** Claude Code filed it as the user's feedback. */
  readonly feedback: boolean;
}

const FAULT =
  "(keeps|kept) \\w+ing|tends to|forg[eo]ts?|wrongly|mistakenly|incorrectly|fail(s|ed) to|broke|(should|must)( not|n't| never)|(always|often|sometimes) (skips|misses|ignores)";
const BAN = "don't|do not|never|stop";
const DISAPPROVAL = new RegExp(`\\b(${FAULT}|${BAN}|instead|corrected|wrong|mistake|skipped|missed|ignored)\\b`);

/** The passage as a memory, if it could be correcting any skill at all. */
export function asComplaintNote(passage: Omit<MemoryNote, 'folded'>): MemoryNote | null {
  const folded = normalizeText(passage.text);
  return /[/`]|skill/.test(folded) && DISAPPROVAL.test(folded) ? { ...passage, folded } : null;
}

/** "plan" and "review" are everyday words, so a name counts only where it is marked as a skill's. */
function mentionPattern(name: string): string {
  const escaped = escapeRegExp(name);
  const forms = [`/${escaped}`, `${escaped}[\`'"*]* skill`, `skill:? [\`'"*]+${escaped}`];
  if (/[-:]/.test(name)) forms.push(`\`${escaped}\``);
  return `(?<![\\w/:.~-])(?:${forms.join('|')})(?![\\w/-]|[:.]\\w)`;
}

/**
 * The memories that correct the skill with these names. In a feedback memory, any mention counts. Elsewhere, "never commit
 * without /review" is only a rule for using the skill, so the text must blame the skill or forbid something in its runs.
 */
export function findCorrectingNotes(names: readonly string[], memories: readonly MemoryNote[]): MemoryNote[] {
  const wanted = names.map(normalizeText);
  const near = memories.filter(({ folded }) => wanted.some((name) => folded.includes(name)));
  if (near.length === 0) return [];
  const mention = `(?:${wanted.map(mentionPattern).join('|')})`;
  const blamed = `${mention}[\`'"*]*( skill| command)? (\\w+ )?(${FAULT})\\b`;
  const restrained = `\\b(when|while|during|in) ((you )?(using|running|use|run) )?(the )?[\`'"*]*${mention}[^.]{0,40}\\b(${BAN})\\b`;
  const [named, corrected] = [new RegExp(mention), new RegExp(`${blamed}|${restrained}`)];
  return near.filter(({ folded, feedback }) => (feedback ? named : corrected).test(folded));
}
