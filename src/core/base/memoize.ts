/** A function that calls `compute` once for each key. */
export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** Remembers each answer for as long as its `scope` is in use. */
export function memoizeWithin<Value>(): (scope: object, key: string, compute: () => Value) => Value {
  const scopes = new WeakMap<object, Map<string, Value>>();
  return (scope, key, compute) => {
    const answers = scopes.get(scope) ?? new Map<string, Value>();
    scopes.set(scope, answers);
    if (!answers.has(key)) answers.set(key, compute());
    return answers.get(key) as Value;
  };
}
