// Seeded simulations through the product's own decision code. Exits 1 when a figure breaks its bound.
import { markdownTable } from '../src/core/text/markdown.ts';
import { simulateAlarms, simulateStreaks } from './decisions/alarms.ts';
import { simulateBattles } from './decisions/battles.ts';
import { type Figure, isWithinBound } from './decisions/figure.ts';
import { simulateOptimizer } from './decisions/optimizer.ts';

const SIMULATIONS: Readonly<Record<string, () => Figure[] | Promise<Figure[]>>> = {
  Alarms: simulateAlarms,
  Streaks: simulateStreaks,
  Battles: simulateBattles,
  'The optimiser': simulateOptimizer,
};

function row(figure: Figure): string[] {
  const { name, value, unit, atMost, atLeast } = figure;
  const sign = unit === '%' ? unit : '';
  const bounds = [
    atMost !== undefined && `at most ${atMost}${sign}`,
    atLeast !== undefined && `at least ${atLeast}${sign}`,
  ];
  const bound = [...bounds, !isWithinBound(figure) && 'MISSED'].filter(Boolean).join(', ');
  return [name, `${unit === '%' ? value.toFixed(1) : value}${sign}`, bound];
}

// An argument, such as "battles", runs only that part.
const [wanted = ''] = process.argv.slice(2);
const chosen = Object.entries(SIMULATIONS).filter(([title]) => title.toLowerCase().includes(wanted.toLowerCase()));
if (chosen.length === 0)
  throw new Error(`There is no part "${wanted}". They are: ${Object.keys(SIMULATIONS).join(', ')}.`);
for (const [title, simulate] of chosen) {
  const figures = await simulate();
  console.log(`## ${title}\n\n${markdownTable(['Figure', 'Result', 'Bound'], figures.map(row))}\n`);
  if (!figures.every(isWithinBound)) process.exitCode = 1;
}
