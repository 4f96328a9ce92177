export type NonEmptyList<T> = [T, ...T[]];

/** Keeps the order of the items. Node 20 has no `Map.groupBy`. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, NonEmptyList<T>> {
  const groups = new Map<Key, NonEmptyList<T>>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** A Map or a WeakMap. */
interface Cache<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

export function getOrCreate<Key, Value>(cache: Cache<Key, Value>, key: Key, create: () => Value): Value {
  if (!cache.has(key)) cache.set(key, create());
  return cache.get(key) as Value;
}
