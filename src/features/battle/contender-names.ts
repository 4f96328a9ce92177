import { BASELINE, type Contender } from '../../core/domain/trial.ts';

/** Folders that most skills lie in, and so tell none apart. */
const COMMON_FOLDERS = ['', 'skills', '.claude'];

/** The last few parts of where a contender came from, such as `kit` for ~/Downloads/kit/skills/commit. */
function describeOrigin({ name, source }: Contender, parts: number): string {
  const telling = source.split(/[/\\]/).filter((part) => part !== name && !COMMON_FOLDERS.includes(part));
  return telling.slice(-parts).join('/');
}

function labelByOrigin(contender: Contender, namesakes: readonly Contender[]): string {
  const others = namesakes.filter(({ source }) => source !== contender.source);
  const tellsApart = (parts: number): boolean =>
    others.every((other) => describeOrigin(other, parts) !== describeOrigin(contender, parts));
  const origin = describeOrigin(contender, [1, 2, 3].find(tellsApart) ?? 1);
  return others.length === 0 || origin === '' ? contender.name : `${contender.name} (${origin})`;
}

/** Names same-named contenders by where they came from. An installed skill keeps its plain name. */
export function makeNamesUnique(contenders: readonly Contender[]): Contender[] {
  const taken = new Set([BASELINE.name]);
  const skills = contenders.filter(({ text }) => text !== null);
  return contenders.map((contender) => {
    if (contender.text === null) return contender;
    const namesakes = [BASELINE, ...skills].filter(({ name }) => name === contender.name);
    const keepsName = contender.installedAs !== null && !taken.has(contender.name);
    const label = keepsName ? contender.name : labelByOrigin(contender, namesakes);
    let name = label;
    for (let number = 2; taken.has(name); number++) name = `${label} (${number})`;
    taken.add(name);
    return { ...contender, name };
  });
}
