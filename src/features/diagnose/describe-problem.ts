import { findTool } from '../../agents/registry/tools.ts';
import type { RunStep } from '../../core/domain/execution.ts';
import type { Incident, IncidentKind } from '../../core/domain/incident.ts';
import type { Problem, ProblemFix } from '../../core/domain/problem.ts';
import { toSingleLine } from '../../core/text/terminal.ts';

const MAX_SUBJECT = 60;
const MAX_ADVICE = 240;

export interface ProblemFacts {
  /** From the last run that showed it. */
  readonly incident: Incident;
  readonly step: RunStep | undefined;
  /** The different commands, paths or names that its incidents are about. */
  readonly subjects: readonly string[];
  readonly fixes: readonly ProblemFix[];
  readonly inPlugin: boolean;
  /** The latest change that a judge has suggested for it. */
  readonly advice: string | null;
}

type Wording = Pick<Problem, 'title' | 'action'>;

const code = (text: string): string => `\`${toSingleLine(text, MAX_SUBJECT)}\``;
const named = ({ subject }: Incident, otherwise: string): string => (subject ? code(subject) : otherwise);
const joinWords = (words: readonly string[]): string => new Intl.ListFormat('en-GB').format(words);

const REFUSED_CALLS: Readonly<Record<string, string>> = {
  edit: 'an edit',
  write: 'an edit',
  shell: 'a command',
  'sub-agent': 'to let it start an agent',
};

const MISSING_THINGS: Readonly<Record<string, readonly [one: string, many: string, action: string]>> = {
  agent: ['an agent', 'agents', 'Install the agent, or name one that exists.'],
  skill: ['a skill', 'skills', 'Install the skill, or take it out of the text.'],
  tool: ['a tool', 'tools', 'Connect the server that has the tool, or name one that exists.'],
  program: ['a program', 'programs', 'Install the program, or say in the text what to use without it.'],
  file: ['a file', 'files', 'Correct the path, add the file, or say in the text what to do without it.'],
};

const BLOCKED_BY: Readonly<Record<string, readonly [who: string, action: string]>> = {
  hook: ['A hook', 'Change the step to one that the hook allows, or have the hook allow it.'],
  permission: ['A permission rule', 'Allow the call in your permissions, or take the step out of the text.'],
  client: ['Claude Code', 'Change the step to one that Claude Code allows.'],
};

function describeMissing({ incident, subjects, fixes }: ProblemFacts): Wording {
  const [one, many, action] = MISSING_THINGS[incident.cause.split(':')[1] ?? ''] ?? [
    'something',
    'things',
    'Correct the name.',
  ];
  const what = subjects.length > 1 ? `${subjects.length} ${many} that do not exist` : `${one} that does not exist`;
  const renamed = fixes.flatMap((fix) => (fix.kind === 'rename' ? fix.names : []));
  const names = `Write the ${renamed.length > 1 ? 'names' : 'name'} as Claude Code lists ${renamed.length > 1 ? 'them' : 'it'}: ${renamed.map(({ to }) => to).join(', ')}.`;
  return {
    title: `It names ${what}${subjects.length > 0 ? `: ${joinWords(subjects.map(code))}` : ''}`,
    action:
      renamed.length === 0 ? action : renamed.length < subjects.length ? `${names} For the rest: ${action}` : names,
  };
}

function describeFailedCommand({ incident }: ProblemFacts): Wording {
  if (incident.guessed) {
    return {
      title: `Runs guess an address that fails: ${code((incident.subject ?? '').replace(/\b\d+\b/g, 'N'))}`,
      action: incident.suggestion
        ? `Runs overlook \`${incident.suggestion}\`, which it gives elsewhere. Repeat that beside this line.`
        : 'Give the right command beside this line, where runs need it.',
    };
  }
  // The words that name the command, without its flags and values.
  const name = /^[\w./-]+(?: [a-z][\w-]*(?= |$)){0,2}/.exec(incident.subject ?? '')?.[0];
  const { file, line } = incident.source ?? {};
  if (file && !line) return { title: `Its script ${code(file)} fails`, action: 'Run the script by hand, and fix it.' };
  return {
    title: `${name ? `The ${code(name)}` : 'A'} command in ${file ? code(file) : 'its text'} fails`,
    action: 'Run the command by hand, and correct it in the text.',
  };
}

function describeBlock({ incident, step }: ProblemFacts): Wording {
  const blocked = step?.kind === 'tool' ? step.blocked : undefined;
  const [who, action] = BLOCKED_BY[blocked?.by ?? ''] ?? [
    'Something',
    'Allow the call, or take the step out of the text.',
  ];
  // The client's message repeats the call, and then says what to do instead.
  const advice =
    blocked?.by === 'client'
      ? blocked.reason
          .split(/(?<=\.) (?=[A-Z])/)
          .slice(1)
          .join(' ')
      : '';
  return {
    title: `${who} blocks ${named(incident, 'a step')}, which its text asks for`,
    action: advice ? `${action} It says: "${toSingleLine(advice, MAX_ADVICE)}"` : action,
  };
}

function describeOverflow({ incident, step }: ProblemFacts): Wording {
  if (step?.kind === 'tool') {
    return {
      title: `What it says to read is too large${incident.subject ? `: ${code(incident.subject)}` : ''}`,
      action: 'Have it search the file or read it in parts, or make the file smaller.',
    };
  }
  return {
    title: 'The context filled up in mid-run and was compacted',
    action: 'Start it in a fresh session, or have it hand long reading to a sub-agent.',
  };
}

const WORDINGS: Readonly<Record<IncidentKind, (facts: ProblemFacts) => Wording>> = {
  rejected: ({ step }) => ({
    title: `You refused ${(step?.kind === 'tool' && REFUSED_CALLS[findTool(step.name)?.kind ?? '']) || 'a call'}`,
    action: 'If your reasons have something in common, write it into the text as a rule.',
  }),
  corrected: () => ({
    title: 'You corrected its work',
    action: 'If you would say the same next time, write it into the text.',
  }),
  interrupted: () => ({
    title: 'You stopped it',
    action: 'Read where it went wrong, and say in the text what to do there.',
  }),
  'command-failed': describeFailedCommand,
  missing: describeMissing,
  denied: describeBlock,
  overflow: describeOverflow,
  skipped: ({ incident }) => ({
    title: `It requires ${named(incident, 'another skill')}, which runs do not load`,
    action: 'Make loading it a step of its own that names the tool to call, or take the requirement out.',
  }),
  'repeated-failure': ({ incident }) => ({
    title: `Calls to ${named(incident, 'one tool')} fail again and again`,
    action: 'Check that the tool works, and say in the text how to call it and when to give up.',
  }),
  misfit: () => ({
    title: 'It is loaded for requests that it does not fit',
    action: 'Narrow its description, and say there what it is not for.',
  }),
  redone: ({ incident }) => ({
    title: `Its text cuts output short with ${named(incident, 'a limit')}, and runs then fetch it again in full`,
    action: 'Raise the limit or take it out.',
  }),
  'step-skipped': () => ({
    title: 'Runs leave out a step of its text',
    action: 'Make it a step of its own and say why it matters, or take it out.',
  }),
  'false-claim': () => ({
    title: 'Its closing replies claim what its steps do not bear out',
    action: 'Have it check each result before it reports it, and say what it did not check.',
  }),
  other: () => ({ title: 'Something went wrong', action: 'Read the runs, and say in the text what to do there.' }),
};

/** A judge's own sentence is the title when its runs share a line, or nothing else would say what happened. */
function describeJudged(facts: ProblemFacts): Wording {
  const { kind, cause, source, opinion } = facts.incident;
  const { title, action } = WORDINGS[kind](facts);
  const isSpecific = opinion !== undefined && (source !== null || cause !== kind);
  return { title: `${isSpecific ? opinion.summary.replace(/\.$/, '') : title} (judged)`, action };
}

export function describeProblem(facts: ProblemFacts): Wording {
  const { incident, advice, fixes } = facts;
  const { title, action } = incident.judged ? describeJudged(facts) : WORDINGS[incident.kind](facts);
  const restore = fixes.find((fix) => fix.kind === 'restore');
  const sentences = [
    // For the user's words and a judge's findings, our own advice can only be general.
    incident.judged || incident.byUser
      ? (advice ?? action)
      : `${action}${advice ? ` The judge suggests: ${advice}` : ''}`,
    restore && `Revision ${restore.revision}, before this text, ran without it.`,
    facts.inPlugin && "A plugin's update undoes edits, so tell its maintainer or keep your own copy.",
  ];
  return { title, action: sentences.filter(Boolean).join(' ') };
}
