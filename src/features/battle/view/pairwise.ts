import { pluralize } from '../../../core/base/strings.ts';
import type { PairwiseResult } from '../../../core/domain/battle.ts';
import { markdownTable, markdownText } from '../../../core/text/markdown.ts';
import { toSingleLine } from '../../../core/text/terminal.ts';
import type { JudgedPair } from '../pairwise.ts';

export function describePairwise({ contenders, wins, ties, disagreed, unjudged, preferred }: PairwiseResult): string {
  const [first, second] = contenders;
  if (wins[0] + wins[1] + ties === 0) return 'Side by side, no pair could be judged. The report says why.';
  const split = disagreed > 0 ? ` (in ${disagreed} its answer changed with the order)` : '';
  const leftOut = unjudged > 0 ? ` ${pluralize(unjudged, 'pair')} could not be judged.` : '';
  const verdict =
    preferred === null ? 'That shows no clear preference.' : `Its preference for ${preferred} is beyond chance.`;
  return `Side by side, the judge preferred ${first} in ${pluralize(wins[0], 'pair')} and ${second} in ${wins[1]}, with ${pluralize(ties, 'tie')}${split}.${leftOut} ${verdict}`;
}

/** The report's section. */
export function formatPairwiseSection(result: PairwiseResult, pairs: readonly JudgedPair[]): string[] {
  const [first, second] = result.contenders;
  const labels = { first, second, tie: 'tie', disagreed: 'tie: the orders disagree', unjudged: 'not judged' };
  return [
    '## Blind Pairwise Comparison',
    markdownText(`${describePairwise(result)} In the reasons, A is ${first} and B is ${second}.`),
    markdownTable(
      ['Task', 'Preferred', 'Reason'],
      pairs.map(({ task, verdict, reason }) => [task, labels[verdict], toSingleLine(reason, 500)]),
    ),
  ];
}
