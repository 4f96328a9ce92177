import * as z from 'zod/mini';
import { AGENTS } from '../agents/registry/agents.ts';
import { PERIOD_HINT, parsePeriodTime } from '../core/base/time.ts';
import { UserError } from '../core/base/user-error.ts';
import { DEFAULT_MIN_SAMPLE, DEFAULT_SAMPLE, MAX_SAMPLE } from '../core/domain/assessment.ts';
import { LINT_RULES } from '../features/lint/diagnostics.ts';

// A misspelt option is refused, because ignoring `judge` or `log` would spend money or write a file.
const options = <Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> =>
  z.strictObject(shape, `Give an object. Its keys are ${Object.keys(shape).join(', ')}.`);

const flag = z.optional(z.boolean('Give true or false.'));
const TEXT_HINT = 'Give a text that is not empty.';
const text = z.string(TEXT_HINT).check(z.minLength(1, TEXT_HINT));
const DOLLARS_HINT = 'Give an amount of US dollars, such as 2.5.';
const budget = z.optional(z.number(DOLLARS_HINT).check(z.gte(0, DOLLARS_HINT)));

function wholeNumber(min: number, max?: number): z.ZodMiniType<number> {
  const hint = `Give a whole number${max ? ` from ${min} to ${max}` : `, ${min} or more`}.`;
  return z.int(hint).check(z.gte(min, hint), z.lte(max ?? Number.MAX_SAFE_INTEGER, hint));
}

function oneOrMany(item: z.ZodMiniType<string>): z.ZodMiniType<string[]> {
  const toList = z.transform((value: unknown): unknown => (Array.isArray(value) ? value : [value]));
  return z.pipe(toList, z.array(item));
}

function time(end: 'since' | 'until'): z.ZodMiniOptional<z.ZodMiniType<number>> {
  const parse = z.transform((value: unknown): unknown => typeof value === 'string' && parsePeriodTime(value, end));
  return z.optional(z.pipe(parse, z.number(PERIOD_HINT)));
}

const period = { since: time('since'), until: time('until') };
const days = z.optional(wholeNumber(0));
const agents = AGENTS.map(({ id }) => id);
const agent = z.optional(z.enum(agents, `Give ${agents.join(' or ')}.`));
const rules = Object.keys(LINT_RULES);

export const SCHEMAS = {
  open: options({
    ...{ claudeDir: z.optional(text), stateDir: z.optional(text), cwd: z.optional(text) },
    onWarning: z.optional(
      z.custom<(message: string) => void>((value) => value instanceof Function, 'Give a function.'),
    ),
  }),
  usage: options({
    ...{ agent, days, allProjects: flag, telemetry: z.optional(text), skillsDir: z.optional(text), team: flag },
    cost: flag,
  }).check(
    z.refine(
      ({ agent, team, telemetry }) => [agent, team, telemetry].filter(Boolean).length < 2,
      'Give only one of agent, team and telemetry.',
    ),
  ),
  cost: options({ cost: flag, agent, days, ...period }),
  history: options({ agent, trouble: flag, limit: z.optional(wholeNumber(1)), ...period }),
  // The overview calls no model and writes no log, so asking for that is no mistake.
  overview: options({
    agent,
    ...period,
    judge: z.optional(z.literal('none', 'Name a skill to have it graded.')),
    log: flag,
  }),
  assess: options({
    judge: z.optional(z.enum(['claude', 'none'], 'Give claude or none.')),
    ...{ judgeCommand: z.optional(text), budget, assertions: z.optional(text), anyRevision: flag, log: flag },
    sample: z._default(wholeNumber(1, MAX_SAMPLE), DEFAULT_SAMPLE),
    minSample: z._default(wholeNumber(1, MAX_SAMPLE), DEFAULT_MIN_SAMPLE),
    secondLook: flag,
    agent,
    ...period,
  }).check(z.refine(({ judge, secondLook }) => !(secondLook && judge === 'none'), 'secondLook needs a judge.')),
  lint: options({
    pluginDir: z.optional(oneOrMany(text)),
    rule: z.optional(oneOrMany(z.enum(rules, `The rules are ${rules.join(', ')}.`))),
  }),
  audit: options({ due: flag, budget, log: flag, team: flag, ...period }),
  skill: text,
  paths: oneOrMany(text),
};

/** Parses an argument of the function `name`. */
export function parseArgument<Value>(name: string, schema: z.ZodMiniType<Value>, given: unknown): Value {
  const result = z.safeParse(schema, given);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const key = issue?.path[0];
  const cause =
    issue?.code === 'unrecognized_keys'
      ? `has no option "${issue.keys[0]}"`
      : `cannot use ${typeof key === 'string' ? `this value of "${key}"` : 'this argument'}`;
  throw new UserError(`${name}() ${cause}.`, issue?.message ?? '');
}
