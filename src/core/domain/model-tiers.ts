/** The pass rate, in per cent, that a skill should reach on each family of models. */
export const MODEL_TIERS = [
  { family: 'haiku', target: 70 },
  { family: 'sonnet', target: 85 },
  { family: 'opus', target: 95 },
] as const;

export function findModelTier(model: string): (typeof MODEL_TIERS)[number] | null {
  return MODEL_TIERS.find(({ family }) => model.toLowerCase().includes(family)) ?? null;
}
