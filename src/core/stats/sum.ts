export function sum(values: readonly number[]): number {
  return sumBy(values, (value) => value);
}

export function sumBy<Item>(items: readonly Item[], toValue: (item: Item) => number): number {
  return items.reduce((total, item) => total + toValue(item), 0);
}
