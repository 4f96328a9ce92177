const FAMILIES: Readonly<Record<string, RegExp>> = {
  Claude: /claude|anthropic|\b(haiku|sonnet|opus|fable)\b/,
  GPT: /gpt|codex|\bo[134]\b/,
  Gemini: /gemini|gemma/,
  Llama: /\b(code)?llama/,
  Mistral: /m[ia]\w*stral|mixtral/,
  Qwen: /qwen/,
  DeepSeek: /deepseek/,
  Grok: /grok/,
};

/** A guess from a model's name or a command line. Null when that names no family, or several. */
function guessModelFamily(name: string): string | null {
  // A script that is kept in .claude may call any model.
  const words = name.toLowerCase().replaceAll('.claude', '');
  const [only = null, ...others] = Object.keys(FAMILIES).filter((family) => FAMILIES[family]?.test(words));
  return others.length === 0 ? only : null;
}

/** Why two judges' agreement may mean less than it seems. Null when their families differ. */
export function describeFamilyOverlap(first: string, second: string): string | null {
  const [one, other] = [guessModelFamily(first), guessModelFamily(second)];
  if (first === second || (one !== null && one === other)) {
    return `Both judges are of the same family${one ? ` (${one})` : ''}. They share their blind spots, so their agreement proves little.`;
  }
  if (one !== null && other !== null) return null;
  return `The model family of ${other === null ? second : first} is not known. If both judges share one, their agreement proves little.`;
}
