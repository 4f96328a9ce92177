// Seeded simulations through the product's own decision code. Exits 1 when a figure breaks its bound.
import { markdownTable } from '../src/core/text/markdown.ts';
import { simulateAlarms } from './decisions/alarms.ts';
import { simulateBattles } from './decisions/battles.ts';
import { type Figure, isWithinBound } from './decisions/figure.ts';
import { simulateOptimizer } from './decisions/optimizer.ts';

const SIMULATIONS: Readonly<Record<string, () => Figure[] | Promise<Figure[]>>> = {
  Alarms: simulateAlarms,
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

for (const [title, simulate] of Object.entries(SIMULATIONS)) {
  const figures = await simulate();
  console.log(`## ${title}\n\n${markdownTable(['Figure', 'Result', 'Bound'], figures.map(row))}\n`);
  if (!figures.every(isWithinBound)) process.exitCode = 1;
}
