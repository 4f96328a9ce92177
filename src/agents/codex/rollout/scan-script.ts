import { type Token, tokenizer, tokTypes } from 'acorn';
import { tryOr } from '../../../core/base/user-error.ts';
import { isShellTool } from './parse-call.ts';

/** What a script in code mode does, as far as its text shows. The script is never run. */
export interface ScannedScript {
  readonly commands: readonly string[];
  readonly workdir: string | null;
  readonly patches: readonly string[];
  /** It calls some tool besides the shell and the patch tool. */
  readonly callsOthers: boolean;
}

interface Literal {
  readonly text: string;
  /** The key or the variable that it is given to. */
  readonly key: string;
}

/** Stands for a part of a template that is computed. */
const HOLE = '$_';

const readValue = (token: Token | undefined): string => String((token as { value?: unknown } | undefined)?.value ?? '');

/** The strings in a script. A template gets the values of the constants that it names. */
function listLiterals(tokens: readonly Token[]): Literal[] {
  const literals: Literal[] = [];
  const open: { text: string; key: string }[] = [];
  const lookUp = (name: string): string | undefined =>
    name ? literals.findLast(({ key }) => key === name)?.text : undefined;
  for (const [index, token] of tokens.entries()) {
    const [before, next] = [tokens[index - 1], tokens[index + 1]];
    const key = before?.type === tokTypes.colon || before?.type === tokTypes.eq ? readValue(tokens[index - 2]) : '';
    const template = open.at(-1);
    const isInTemplate = before?.type === tokTypes.template || before?.type === tokTypes.invalidTemplate;
    const appended = next?.type === tokTypes.plusMin ? (lookUp(readValue(tokens[index + 2])) ?? HOLE) : '';
    if (token.type === tokTypes.string) literals.push({ text: readValue(token) + appended, key });
    else if (token.type === tokTypes.backQuote && isInTemplate) literals.push(...open.splice(-1));
    else if (token.type === tokTypes.backQuote) open.push({ text: '', key });
    else if (template && token.type === tokTypes.template) template.text += readValue(token);
    else if (template && token.type === tokTypes.dollarBraceL)
      template.text += (tokens[index + 2]?.type === tokTypes.braceR && lookUp(readValue(next))) || HOLE;
  }
  return literals;
}

/** Scripts often list their commands, or the files to print, in an array, and loop over it. */
function listCommands(literals: readonly Literal[]): string[] {
  const given = literals.filter(({ key }) => key === 'cmd' || key === 'command').map(({ text }) => text);
  const loose = literals
    .filter(({ key }) => !/^(cmd|command|workdir|justification)$/.test(key))
    .map(({ text }) => text);
  const files = loose.filter((text) => /^\S+\.md$/.test(text));
  const lines = loose.filter(
    (text) => /^[a-z.][\w./-]* \S/i.test(text) && (given.length === 0 || text.includes('SKILL.md')),
  );
  return [...given, ...lines].flatMap((line) =>
    line.includes(HOLE) && files.length > 0 ? files.map((file) => line.replaceAll(HOLE, () => file)) : line,
  );
}

export function scanScript(source: string): ScannedScript {
  const tokens = tryOr([], () => [...tokenizer(source, { ecmaVersion: 'latest' })]);
  const tools = tokens.flatMap((token, index) =>
    token.type === tokTypes.dot && readValue(tokens[index - 1]) === 'tools' ? readValue(tokens[index + 1]) : [],
  );
  const literals = listLiterals(tokens);
  const isPatch = ({ text }: Literal): boolean => text.trimStart().startsWith('*** Begin Patch');
  return {
    commands: tools.some(isShellTool) ? listCommands(literals.filter((literal) => !isPatch(literal))) : [],
    workdir: literals.find(({ key }) => key === 'workdir')?.text ?? null,
    patches: tools.includes('apply_patch') ? literals.filter(isPatch).map(({ text }) => text) : [],
    callsOthers: tools.some((tool) => !isShellTool(tool) && tool !== 'apply_patch'),
  };
}
