/** Callers that ask for a key while its work is under way get that one result. Nothing is kept afterwards. */
export function sharedCalls<Key, Result>(work: (key: Key) => Promise<Result>): (key: Key) => Promise<Result> {
  const underWay = new Map<Key, Promise<Result>>();
  return (key) => {
    const result = underWay.get(key) ?? work(key).finally(() => underWay.delete(key));
    underWay.set(key, result);
    return result;
  };
}
