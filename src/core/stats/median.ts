/** Null for no values. */
export function median(values: readonly number[]): number | null {
  const sorted = new Float64Array(values).sort();
  const [low, high] = [sorted[Math.ceil(sorted.length / 2) - 1], sorted[Math.floor(sorted.length / 2)]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}
