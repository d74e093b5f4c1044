// A page is drawn again at each change of the board, and its files have not changed.

/** Remembers the results most lately used, up to a total weight. */
export function memo<Value>(capacity: number): (key: string, weight: number, make: () => Value) => Value {
  const kept = new Map<string, { value: Value; weight: number }>();
  let total = 0;
  return (key, weight, make) => {
    const entry = kept.get(key) ?? { value: make(), weight };
    if (!kept.delete(key)) total += weight;
    for (const [oldest, old] of kept) {
      if (total <= capacity) break;
      kept.delete(oldest);
      total -= old.weight;
    }
    kept.set(key, entry);
    return entry.value;
  };
}
