/** The pass rate, in per cent, that a skill should reach on each family of models. */
export const TIERS = [
  { family: 'haiku', target: 70 },
  { family: 'sonnet', target: 85 },
  { family: 'opus', target: 95 },
] as const;

export function tierOf(model: string): (typeof TIERS)[number] | null {
  return TIERS.find(({ family }) => model.toLowerCase().includes(family)) ?? null;
}
