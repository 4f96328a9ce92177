import { asRecord, asText } from '../../../core/base/json.ts';
import { escapePattern } from '../../../core/base/pattern.ts';
import type { Execution, Step } from '../../../core/domain/execution.ts';
import type { AssertionKind, Check } from '../../../core/domain/suite.ts';

/** Something that a run did, and that a check can see. */
export interface Habit {
  /** As the skill's text would name it. */
  readonly cue: string;
  /** Completes a sentence about the skill, in lower case. */
  readonly does: string;
  readonly kind: AssertionKind;
  readonly check: Check;
}

/** Looking around says nothing about a skill. */
const INCIDENTAL =
  /^(cd|ls|cat|echo|printf|head|tail|grep|rg|find|sed|awk|wc|sort|uniq|cut|tr|jq|pwd|which|test|true|false|sleep|date|mkdir|xargs|tee|export|set|source|if|then|else|elif|fi|for|while|do|done|read|exit|command|basename|dirname)$/;
/** How many words after these programs say what is done. */
const SUBCOMMANDS: readonly (readonly [RegExp, number])[] = [
  [/^(gh|glab|aws|gcloud|az|(npm|pnpm|yarn|bun|mise|uv|poetry) run|docker compose)( |$)/, 2],
  [
    /^(git|npm|npx|pnpm|yarn|bun|go|cargo|make|just|docker|kubectl|helm|terraform|mise|uv|pip3?|dotnet|mvn|gradle)( |$)/,
    1,
  ],
];
const INTERPRETER = /^(python3?|node|bash|sh|ruby|deno|tsx)$/;

const TOOL_HABITS: readonly (readonly [tools: string, cue: string, does: string])[] = [
  ['Agent|Task', 'agent', 'hands work to a sub-agent'],
  ['AskUserQuestion', 'AskUserQuestion', 'asks the user a question with choices'],
  ['TodoWrite|TaskCreate', 'todo', 'keeps a list of tasks'],
  ['WebSearch|WebFetch', 'web', 'looks something up on the web'],
];

/** "git commit" of `git commit -m x`, and the script of `python3 scripts/fill.py`. Null for what is no program. */
export function commandName(line: string): string | null {
  const words = line
    .trim()
    .replace(/^(\w+=\S*\s+)*(sudo\s+)?/, '')
    .replace(/^git\s+-C\s+\S+/, 'git')
    .split(/\s+/);
  const [program = '', ...rest] = words;
  const script = /([\w.-]+\.(?:py|sh|[cm]?[jt]s|rb))["']?$/.exec(
    INTERPRETER.test(program) ? (rest[0] ?? '') : program,
  )?.[1];
  if (script) return script;
  if (!/^[a-z][a-z0-9_-]+$/.test(program) || INCIDENTAL.test(program) || INTERPRETER.test(program)) return null;
  const depth = SUBCOMMANDS.find(([pattern]) => pattern.test(words.join(' ')))?.[1] ?? 0;
  const flagAt = rest.findIndex((word) => !/^[a-z][\w:-]*$/.test(word));
  return [program, ...rest.slice(0, Math.min(depth, flagAt === -1 ? depth : flagAt))].join(' ');
}

export function commandCheck(command: string): Check {
  const words = escapePattern(command).replace(/^git /, 'git( -C \\S+)? ');
  return { tool: 'Bash', field: 'command', input: `\\b${words}${/\w$/.test(command) ? '(?![\\w-])' : ''}` };
}

function commandHabits(script: string): Habit[] {
  // Here-documents and quoted texts hold prose, whose lines are no commands.
  const bare = script
    .replace(/<<-?\s*['"]?(\w+)[\s\S]*?(\n\s*\1\b|$)/g, '')
    .replace(/'[^']*'|"[^"]*"/g, (quoted) => (/\s/.test(quoted) ? '""' : quoted));
  return bare.split(/&&|\|\|?|;|\$\(|(?<!\\)\n/).flatMap((line) => {
    const name = commandName(line.replace(/\)+\s*$/, ''));
    return name ? { cue: name, does: `runs \`${name}\``, kind: 'behavioral', check: commandCheck(name) } : [];
  });
}

function fileHabits(tool: string, file: string): Habit[] {
  const [name = '', folder] = file.split(/[/\\]/).reverse();
  const on = (tools: string, input: string): Check => ({ tool: tools, field: 'file_path', input });
  const named = `(^|[/\\\\])${escapePattern(name)}$`;
  if (tool === 'Read') return [{ cue: name, does: `reads ${name}`, kind: 'coverage', check: on('Read', named) }];
  const habits: Habit[] = [
    { cue: name, does: `writes ${name}`, kind: 'coverage', check: on('Edit|MultiEdit|Write', named) },
  ];
  if (tool !== 'Write' || !folder) return habits;
  const check = on('Write', `[/\\\\]${escapePattern(folder)}[/\\\\][^/\\\\]+$`);
  return [...habits, { cue: `${folder}/`, does: `writes a file in ${folder}/`, kind: 'coverage', check }];
}

function habitsOfStep(step: Step): Habit[] {
  if (step.kind === 'user') return [];
  if (step.kind === 'say') {
    return [...step.text.matchAll(/^#{1,4} +([\p{L}][\p{L} '-]{2,40})$/gmu)].map(([, title = '']) => ({
      cue: title.trim(),
      does: `reports under the heading "${title.trim()}"`,
      kind: 'coverage',
      check: { says: `(?i)^#+ +${escapePattern(title.trim())}` },
    }));
  }
  const input = asRecord(step.input);
  const [command, file, skill] = [input.command, input.file_path, input.skill].map(asText);
  if (step.name === 'Bash') return commandHabits(command ?? '');
  if (file && /^(Read|Edit|MultiEdit|Write)$/.test(step.name)) return fileHabits(step.name, file);
  if (step.name === 'Skill' && skill) {
    const check = { tool: 'Skill', field: 'skill', input: `^${escapePattern(skill)}$` };
    return [{ cue: skill, does: `loads the skill ${skill}`, kind: 'behavioral', check }];
  }
  const [tool, cue, does] =
    TOOL_HABITS.find(([tools]) => tools.split('|').includes(step.name)) ??
    (/^mcp__[\w-]+$/.test(step.name) ? [step.name, step.name.split('__').at(-1), `calls ${step.name}`] : []);
  return tool && cue && does ? [{ cue, does, kind: 'behavioral', check: { tool } }] : [];
}

/** Each once, in the order of their first appearance. */
export function habitsOf({ steps }: Execution): Habit[] {
  return [...new Map(steps.flatMap(habitsOfStep).map((habit) => [habit.does, habit])).values()];
}
