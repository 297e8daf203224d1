import type { LookupAddress } from 'node:dns';
import { errorCode } from '../failures.ts';
import { sharedCalls } from '../shared-calls.ts';

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

const MAX_SILENT_NAMES = 10_000;

/**
 * Node runs only two look-ups at once, for the database and the store as well. So each name has one at a time,
 * and the names whose servers gave no answer last time take turns, which leaves the other free.
 */
export function fairResolver(resolve: Resolver): Resolver {
  const silentNames = new Set<string>();
  let lastTurn: Promise<unknown> = Promise.resolve();

  async function lookUp(hostname: string): Promise<LookupAddress[]> {
    silentNames.delete(hostname);
    try {
      return await resolve(hostname);
    } catch (error) {
      if (silentNames.size >= MAX_SILENT_NAMES) silentNames.clear();
      if (errorCode(error) === 'EAI_AGAIN') silentNames.add(hostname);
      throw error;
    }
  }

  return sharedCalls((hostname: string) => {
    if (!silentNames.has(hostname)) return lookUp(hostname);
    const turn = lastTurn.then(() => lookUp(hostname));
    lastTurn = turn.catch(() => {});
    return turn;
  });
}
