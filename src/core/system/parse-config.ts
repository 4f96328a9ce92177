import * as z from 'zod/mini';
import { type Config, DEFAULT_CONFIG } from './config.ts';
import { booleanField, enumField, integerField, mappingField, numberField, preprocess } from './yaml-fields.ts';
import { parseYamlFile, validateYaml } from './yaml-file.ts';

const days = (min: number) =>
  z.nullish(integerField(min, Number.MAX_SAFE_INTEGER, `Write a whole number of days, ${min} or more.`));
const stripDollarSign = (value: unknown): unknown =>
  typeof value === 'string' ? value.replace(/^\s*\$(?=\d+(\.\d+)?\s*$)/, '') : value;
const amount = numberField(0, Number.MAX_VALUE, 'Write an amount of US dollars with a point, such as 2.50.');
const dollars = z.nullish(preprocess(stripDollarSign, amount));
const text = (fix: string) => z.nullish(z.string(fix).check(z.trim(), z.minLength(1, fix)));
const perMillion = preprocess(stripDollarSign, amount);
const price = mappingField({
  input: perMillion,
  output: perMillion,
  cacheRead: dollars,
  cacheWrite: dollars,
  cacheWrite1h: dollars,
});

export const configSchema = mappingField({
  staleDays: days(0),
  log: z.nullish(enumField('auto', 'beside', 'inline', 'state', 'none')),
  audit: z.nullish(mappingField({ cron: text('Write a cron expression in quotes, such as "0 9 * * 1".') })),
  budget: z.nullish(mappingField({ commandUsd: dollars, weeklyUsd: dollars })),
  battle: z.nullish(mappingField({ auto: z.nullish(enumField('confirmed', 'degraded', 'never')) })),
  prices: z.nullish(
    z.record(z.string(), price, 'Write a line for each model, such as my-model: { input: 3, output: 15 }.'),
  ),
  judge: z.nullish(
    mappingField({
      model: text('Name a model, such as sonnet.'),
      command: text('Write a shell command.'),
      secondLook: z.nullish(booleanField),
    }),
  ),
  retention: z.nullish(mappingField({ executionDays: days(1) })),
  keepRequests: z.nullish(booleanField),
  agents: z.nullish(mappingField({ codex: z.nullish(booleanField) })),
});

export function parseConfig(file: string, source: string): Config {
  const parsed = validateYaml(parseYamlFile(file, source), configSchema);
  return {
    staleDays: parsed.staleDays ?? DEFAULT_CONFIG.staleDays,
    log: parsed.log ?? DEFAULT_CONFIG.log,
    audit: { cron: parsed.audit?.cron ?? DEFAULT_CONFIG.audit.cron },
    budget: {
      commandUsd: parsed.budget?.commandUsd ?? DEFAULT_CONFIG.budget.commandUsd,
      weeklyUsd: parsed.budget?.weeklyUsd ?? DEFAULT_CONFIG.budget.weeklyUsd,
    },
    battle: { auto: parsed.battle?.auto ?? DEFAULT_CONFIG.battle.auto },
    prices: parsed.prices ?? DEFAULT_CONFIG.prices,
    judge: {
      model: parsed.judge?.model ?? DEFAULT_CONFIG.judge.model,
      command: parsed.judge?.command ?? null,
      secondLook: parsed.judge?.secondLook ?? DEFAULT_CONFIG.judge.secondLook,
    },
    retention: { executionDays: parsed.retention?.executionDays ?? null },
    keepRequests: parsed.keepRequests ?? DEFAULT_CONFIG.keepRequests,
    agents: parsed.agents ?? DEFAULT_CONFIG.agents,
  };
}
