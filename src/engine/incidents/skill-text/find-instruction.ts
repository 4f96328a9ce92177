import { parseServerTool } from '../../../agents/registry/tools.ts';
import { asRecord } from '../../../core/base/json.ts';
import type { Call } from '../calls.ts';
import type { ReceivedSkill, SkillPlace } from '../detector.ts';
import { isGlue, isProbe, isViewer, nameCommand } from '../shell/command-roles.ts';
import { listGivenCommands } from './given-commands.ts';
import { matchGivenCommand } from './match-command.ts';
import { findNameMention, findServerMention, listPathMentions, type PathMention, splitPath } from './mentions.ts';
import { FORBIDS, HEDGES, READS, readWordsAround, WRITES } from './wording.ts';

export interface Instruction extends SkillPlace {
  /** The command, path or name that the text and the call share. */
  readonly subject: string;
  /** The text gives this very call, and not only one like it. */
  readonly exact: boolean;
}

/** With one of these added, it is no longer the step that the text asks for. */
const OVERRIDE = /^(-f$|--(force|no-verify|amend|hard))/;

/** Steps that skills ask for in words as often as by command. */
const STEP_WORDS: Readonly<Record<string, RegExp>> = {
  'git commit':
    /(^|[.:*-] |\b(and|then|e|y) )\**commit\b(?! (message|hash|sha))|コミット(する|し|を作成)|커밋(하|한|합|을 생성)|\b(faça|fazer|haz|hacer) (o |un |el )?commit/i,
  'gh pr create':
    /\b(create|open|crie|criar|abra|crea|crear|abre) (an?|the|um|o|un|el) (draft )?(pull request|PR)\b|(PR|プルリク\S{0,3}) ?を作成|PR[을를]? ?생성/i,
  'git push':
    /(^|[.:*-] |\b(and|then|e|y) )\**push\b(?! back| notif)|プッシュ(する|し)|푸시(하|한|합)|\b(faça|fazer|haz|hacer) (o |un |el )?push/i,
};

function findCommandInstruction(skill: ReceivedSkill, call: Call): Instruction | null {
  const working = call.commands().filter((command) => !isGlue(command));
  const reason = call.step.blocked?.reason ?? '';
  const named = working.filter((command) =>
    findNameMention({ ...skill, text: reason.replace(FORBIDS, '') }, command.program),
  );
  const found = (named.length > 0 ? named : working).flatMap((command): Instruction[] => {
    const subject = nameCommand(command);
    const match = matchGivenCommand(skill, command);
    const forces = command.args.some((word) => OVERRIDE.test(word) && !match?.given.args.includes(word));
    if (forces) return [];
    if (match) return [{ skill, line: match.given.lines[0] ?? null, subject, exact: match.asWritten }];
    const file = command.args.map((word) => findPathInstruction(skill, word)).find((each) => each?.exact);
    if (file && isViewer(command)) return [file];
    if (isProbe(command) || isViewer(command)) return [];
    const alike = subject.includes(' ') && listGivenCommands(skill).find((given) => nameCommand(given) === subject);
    const line = alike
      ? alike.lines[0]
      : skill.text
          .split('\n')
          .find((each) => STEP_WORDS[subject]?.test(each) && !FORBIDS.test(each) && !HEDGES.test(each));
    return line === undefined ? [] : [{ skill, line: line.trim(), subject, exact: false }];
  });
  return found.find(({ exact }) => exact) ?? found[0] ?? null;
}

/** The text names the file, or its folder as a place for files like it. */
function findPathInstruction(skill: ReceivedSkill, path: string): Instruction | null {
  const isAllowed = ({ line, isSample }: PathMention): boolean => !isSample && !FORBIDS.test(line);
  // Texts speak of README.md or package.json in passing. A path with a folder is meant.
  const isMeant = ({ path: written, line, lineIndex }: PathMention): boolean => {
    if (written.includes('/') || line.includes(`@${written}`)) return true;
    const words = `${readWordsAround(skill.text.split('\n'), lineIndex)} ${line}`;
    return written.includes('.') && (READS.test(words) || WRITES.test(words));
  };
  const file = listPathMentions(skill, path).find((mention) => isAllowed(mention) && isMeant(mention));
  if (file) return { skill, line: file.line, subject: file.path, exact: true };
  const parts = splitPath(path);
  for (const depth of [1, 2]) {
    const folder = listPathMentions(skill, parts.slice(0, -depth).join('/')).find(
      (mention) =>
        isAllowed(mention) &&
        (/^[/\\]([*<{$[]|YYYY)/.test(mention.after) || (mention.path.includes('/') && !/^[/\\]\w/.test(mention.after))),
    );
    if (folder) return { skill, line: folder.line, subject: `${folder.path}/`, exact: false };
  }
  return null;
}

/** The line of a skill's text that asks for a call. */
export function findInstruction(skill: ReceivedSkill, call: Call): Instruction | null {
  const { kind, step, target } = call;
  if (kind === 'shell') return findCommandInstruction(skill, call);
  if (kind === 'read' || kind === 'write' || kind === 'edit') return findPathInstruction(skill, target);
  // A skill that uses a server's tool often leaves out the server's prefix.
  const shortName = parseServerTool(step.name)?.tool ?? step.name;
  const toolNames = /[_-]|[a-z][A-Z]/.test(shortName) ? [step.name, shortName] : [];
  const host = kind === 'web' && URL.canParse(target) ? [new URL(target).host] : [];
  const values = kind === 'skill' || kind === 'sub-agent' ? Object.values(asRecord(step.input)) : [];
  // A name that is an everyday word counts only where the text marks it as one.
  const isName = (value: string): boolean =>
    /^\w+[:-][\w:-]+$/.test(value) || (/^\w+$/.test(value) && new RegExp(`(\`|\\B/)${value}\\b`).test(skill.text));
  const started = values.filter((value): value is string => typeof value === 'string' && isName(value));
  for (const subject of [...started, ...host, ...toolNames]) {
    const place = findNameMention(skill, subject);
    if (place) return { ...place, subject, exact: true };
  }
  const server = findServerMention(skill, step.name);
  return server && { ...server, exact: false };
}
