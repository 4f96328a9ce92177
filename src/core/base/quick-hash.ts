/*
 * Fast 53-bit hashes, as positive integers, for finding duplicate records. Among a million values, two collide
 * with a chance of 1 in 18,000. They are not cryptographic.
 */

const [HIGH, LOW] = [0x811c9dc5 | 0, 0x1b873593];

function mix(lane: number, word: number, factor: number): number {
  const product = Math.imul(lane ^ word, factor);
  return product ^ (product >>> 15);
}

function combineLanes(high: number, low: number): number {
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

export function quickHashText(text: string): number {
  let high = HIGH;
  let low = LOW;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    high = mix(high, code, 0x2c1b3c6d);
    low = mix(low, code, 0x297a2d39);
  }
  return combineLanes(high, low);
}

export function quickHashNumbers(...numbers: readonly number[]): number {
  let high = HIGH;
  let low = LOW;
  for (const number of numbers) {
    high = mix(mix(high, number, 0x2c1b3c6d), number / 2 ** 32, 0x2c1b3c6d);
    low = mix(mix(low, number, 0x297a2d39), number / 2 ** 32, 0x297a2d39);
  }
  return combineLanes(high, low);
}
