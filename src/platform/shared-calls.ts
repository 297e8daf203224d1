/**
 * Callers that ask for a key while its work is under way get that one result, and their further arguments go unused.
 * Nothing is kept afterwards.
 */
export function sharedCalls<Key, Rest extends unknown[], Result>(
  work: (key: Key, ...rest: Rest) => Promise<Result>,
): (key: Key, ...rest: Rest) => Promise<Result> {
  const underWay = new Map<Key, Promise<Result>>();
  return (key, ...rest) => {
    const result = underWay.get(key) ?? work(key, ...rest).finally(() => underWay.delete(key));
    underWay.set(key, result);
    return result;
  };
}
