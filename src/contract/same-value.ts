/** Compares what JSON can hold. The order of an object's members does not count. */
export function isSameValue(one: unknown, other: unknown): boolean {
  if (!one || !other || typeof one !== 'object' || typeof other !== 'object') return one === other;
  const [ones, others] = [new Map(Object.entries(one)), new Map(Object.entries(other))];
  return (
    Array.isArray(one) === Array.isArray(other) &&
    [...new Set([...ones.keys(), ...others.keys()])].every((name) =>
      isSameValue(ones.get(name), others.get(name)),
    )
  );
}
