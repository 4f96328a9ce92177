import * as z from 'zod/mini';
import { type Config, DEFAULT_CONFIG } from './config.ts';
import { mapping, numberFrom, oneOf, wholeNumber } from './yaml-fields.ts';
import { parseYamlFile, validateYaml } from './yaml-file.ts';

const days = (least: number) =>
  z.nullish(wholeNumber(least, Number.MAX_SAFE_INTEGER, `Write a whole number of days, ${least} or more.`));
const dollars = z.nullish(
  z.pipe(
    z.transform((value: unknown) =>
      typeof value === 'string' ? value.replace(/^\s*\$(?=\d+(\.\d+)?\s*$)/, '') : value,
    ),
    numberFrom(0, Number.MAX_VALUE, 'Write an amount of US dollars with a point, such as 2.50.'),
  ),
);
const text = (fix: string) => z.nullish(z.string(fix).check(z.trim(), z.minLength(1, fix)));

const schema = mapping({
  staleDays: days(0),
  log: z.nullish(oneOf('beside', 'inline')),
  audit: z.nullish(mapping({ cron: text('Write a cron expression in quotes, such as "0 9 * * 1".') })),
  budget: z.nullish(mapping({ commandUsd: dollars, weeklyUsd: dollars })),
  battle: z.nullish(mapping({ auto: z.nullish(oneOf('confirmed', 'degraded', 'never')) })),
  judge: z.nullish(mapping({ model: text('Name a model, such as sonnet.'), command: text('Write a shell command.') })),
  retention: z.nullish(mapping({ executionDays: days(1) })),
});

export function parseConfig(file: string, source: string): Config {
  const given = validateYaml(parseYamlFile(file, source), schema);
  const usual = DEFAULT_CONFIG;
  return {
    staleDays: given.staleDays ?? usual.staleDays,
    log: given.log ?? usual.log,
    audit: { cron: given.audit?.cron ?? usual.audit.cron },
    budget: {
      commandUsd: given.budget?.commandUsd ?? usual.budget.commandUsd,
      weeklyUsd: given.budget?.weeklyUsd ?? usual.budget.weeklyUsd,
    },
    battle: { auto: given.battle?.auto ?? usual.battle.auto },
    judge: { model: given.judge?.model ?? usual.judge.model, command: given.judge?.command ?? null },
    retention: { executionDays: given.retention?.executionDays ?? null },
  };
}
