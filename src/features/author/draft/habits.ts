import type { ToolKind } from '../../../agents/agent.ts';
import {
  findTool,
  parseServerTool,
  readMainInput,
  toolInputCheck,
  toolKindCheck,
  usualTool,
} from '../../../agents/registry/tools.ts';
import { escapeRegExp } from '../../../core/base/pattern.ts';
import type { Execution, Step } from '../../../core/domain/execution.ts';
import type { AssertionKind, Check } from '../../../core/domain/suite.ts';

/** Something that a run did, and that a check can see. */
export interface Habit {
  /** The words that the skill's text would use for it. */
  readonly cue: string;
  /** A lower-case verb phrase, such as "reads notes.md". */
  readonly does: string;
  readonly kind: AssertionKind;
  readonly check: Check;
}

/** Commands for looking around, and shell syntax. They say nothing about a skill. */
const TRIVIAL_COMMAND =
  /^(cd|ls|cat|echo|printf|head|tail|grep|rg|find|sed|awk|wc|sort|uniq|cut|tr|jq|pwd|which|test|true|false|sleep|date|mkdir|xargs|tee|export|set|source|if|then|else|elif|fi|for|while|do|done|read|exit|command|basename|dirname|dir|type|foreach|try)$/;
/** How many of the words after these programs name a subcommand. */
const SUBCOMMANDS: readonly (readonly [RegExp, number])[] = [
  [/^(gh|glab|aws|gcloud|az|(npm|pnpm|yarn|bun|mise|uv|poetry) run|docker compose)( |$)/, 2],
  [
    /^(git|npm|npx|pnpm|yarn|bun|go|cargo|make|just|docker|kubectl|helm|terraform|mise|uv|pip3?|dotnet|mvn|gradle)( |$)/,
    1,
  ],
];
const INTERPRETER = /^(python3?|node|bash|sh|pwsh|ruby|deno|tsx)$/;

/** The cue defaults to the tool's name. */
const TOOL_HABITS: Partial<Record<ToolKind, { readonly cue?: string; readonly does: string }>> = {
  'sub-agent': { cue: 'agent', does: 'hands work to a sub-agent' },
  question: { does: 'asks the user a question with choices' },
  todo: { cue: 'todo', does: 'keeps a list of tasks' },
  web: { cue: 'web', does: 'looks something up on the web' },
};

/** Gives "git commit" for `git commit -m x` and "fill.py" for `python3 scripts/fill.py`. Null for trivial commands. */
export function commandName(line: string): string | null {
  const words = line
    .trim()
    .replace(/^(\w+=\S*\s+)*(sudo\s+)?/, '')
    .replace(/^git\s+-C\s+\S+/, 'git')
    .split(/\s+/);
  const [program = '', ...rest] = words;
  const started = INTERPRETER.test(program) ? (rest[0] ?? '') : program;
  const script = /([\w.-]+\.(?:py|sh|ps1|[cm]?[jt]s|rb))["']?$/.exec(started)?.[1];
  if (script) return script;
  if (!/^[a-z][a-z0-9_-]+$/.test(program) || TRIVIAL_COMMAND.test(program) || INTERPRETER.test(program)) return null;
  const depth = SUBCOMMANDS.find(([pattern]) => pattern.test(words.join(' ')))?.[1] ?? 0;
  const flagAt = rest.findIndex((word) => !/^[a-z][\w:-]*$/.test(word));
  return [program, ...rest.slice(0, Math.min(depth, flagAt === -1 ? depth : flagAt))].join(' ');
}

export function commandCheck(command: string): Check {
  const words = escapeRegExp(command).replace(/^git /, 'git( -C \\S+)? ');
  return toolInputCheck(['shell'], `\\b${words}${/\w$/.test(command) ? '(?![\\w-])' : ''}`);
}

function commandHabits(script: string): Habit[] {
  // Remove here-documents and quoted prose, so that their lines are not taken for commands.
  const bare = script
    .replace(/<<-?\s*['"]?(\w+)[\s\S]*?(\n\s*\1\b|$)/g, '')
    .replace(/'[^']*'|"[^"]*"/g, (quoted) => (/\s/.test(quoted) ? '""' : quoted));
  return bare.split(/&&|\|\|?|;|\$\(|\) *\{ |(?<!\\)\n/).flatMap((line) => {
    const name = commandName(line.replace(/[)}]+\s*$/, ''));
    return name ? { cue: name, does: `runs \`${name}\``, kind: 'behavioral', check: commandCheck(name) } : [];
  });
}

function fileHabits(kind: ToolKind, file: string): Habit[] {
  const [name = '', folder] = file.split(/[/\\]/).reverse();
  const named = `(^|[/\\\\])${escapeRegExp(name)}$`;
  const habit = (cue: string, does: string, check: Check): Habit => ({ cue, does, kind: 'coverage', check });
  if (kind === 'read') return [habit(name, `reads ${name}`, toolInputCheck(['read'], named))];
  const writesFile = habit(name, `writes ${name}`, toolInputCheck(['edit', 'write'], named));
  if (kind !== 'write' || !folder) return [writesFile];
  const inFolder = toolInputCheck(['write'], `[/\\\\]${escapeRegExp(folder)}[/\\\\][^/\\\\]+$`);
  return [writesFile, habit(`${folder}/`, `writes a file in ${folder}/`, inFolder)];
}

function stepHabits(step: Step): Habit[] {
  if (step.kind === 'say') {
    return [...step.text.matchAll(/^#{1,4} +([\p{L}][\p{L} '-]{2,40})$/gmu)].map(([, title = '']) => ({
      cue: title.trim(),
      does: `reports under the heading "${title.trim()}"`,
      kind: 'coverage',
      check: { says: `(?i)^#+ +${escapeRegExp(title.trim())}` },
    }));
  }
  if (step.kind !== 'tool') return [];
  const tool = findTool(step.name);
  if (!tool) {
    const cue = parseServerTool(step.name)?.tool;
    return cue ? [{ cue, does: `calls ${step.name}`, kind: 'behavioral', check: { tool: step.name } }] : [];
  }
  const input = readMainInput(step);
  if (input && tool.kind === 'shell') return commandHabits(input);
  if (input && ['read', 'edit', 'write'].includes(tool.kind)) {
    // The check looks in one field, so it cannot see a tool that keeps its path in another.
    return tool.field === usualTool(tool.kind).field ? fileHabits(tool.kind, input) : [];
  }
  if (input && tool.kind === 'skill') {
    const check = toolInputCheck(['skill'], `^${escapeRegExp(input)}$`);
    return [{ cue: input, does: `loads the skill ${input}`, kind: 'behavioral', check }];
  }
  const habit = TOOL_HABITS[tool.kind];
  return habit ? [{ cue: tool.name, ...habit, kind: 'behavioral', check: toolKindCheck(tool.kind) }] : [];
}

/** Without duplicates, in order of first appearance. */
export function listHabits({ steps }: Execution): Habit[] {
  return [...new Map(steps.flatMap(stepHabits).map((habit) => [habit.does, habit])).values()];
}
