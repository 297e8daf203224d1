import { StowageError } from '../error.ts';
import type { RetryNotice } from '../retry.ts';
import type { Connection } from '../server/connection.ts';
import type { CallOptions } from '../server/options.ts';
import type { Metadata } from '../types.ts';
import type { Page, PageQuery } from './types.ts';

const LARGEST_PAGE = 200;

/** Iterate over it for every item, which fetches pages as they are needed. */
export interface Listing<Item> extends AsyncIterable<Item> {
  /** One page, for a caller that keeps the cursor itself. */
  page(query?: PageQuery): Promise<Page<Item>>;
  all(): Promise<Item[]>;
}

/** A pair whose value is undefined would drop out of the request, which would then match other people's files. */
export function checkPairs(metadata: Metadata = {}): void {
  for (const [key, value] of Object.entries(metadata)) {
    if (typeof value !== 'string')
      throw new StowageError('VALIDATION_ERROR', `metadata.${key} must be a string, and is ${value}.`);
  }
}

function queryOf({ metadata, ...rest }: { metadata?: Metadata }): URLSearchParams {
  checkPairs(metadata);
  const pairs = Object.entries(metadata ?? {}).map(([key, value]) => [`metadata.${key}`, value]);
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  return new URLSearchParams([...given.map(([name, value]) => [name, String(value)]), ...pairs]);
}

/** The kinds of call that the workspace routes take, each retried as far as that is safe. */
export class Routes {
  readonly #api: Connection;

  constructor(api: Connection) {
    this.#api = api;
  }

  read<T>(path: string, query: object, options?: CallOptions): Promise<T> {
    return this.#api.call('GET', `${path}?${queryOf(query)}`, options);
  }

  list<Item>(path: string, filter: object, options?: CallOptions): Listing<Item> {
    const page = async (query?: PageQuery): Promise<Page<Item>> =>
      this.read(path, { ...filter, ...query }, options);
    async function* items(): AsyncGenerator<Item> {
      let cursor: string | undefined;
      do {
        const next = await page({ limit: LARGEST_PAGE, cursor });
        yield* next.items;
        cursor = next.nextCursor ?? undefined;
      } while (cursor);
    }
    async function all(): Promise<Item[]> {
      const found: Item[] = [];
      for await (const item of items()) found.push(item);
      return found;
    }
    return { page, all, [Symbol.asyncIterator]: items };
  }

  /** For a call that does no harm when it is made twice. */
  repeatable<T>(method: string, path: string, json: object | undefined, options?: CallOptions): Promise<T> {
    return this.#api.call(method, path, { ...options, json });
  }

  /** For one that does. It is sent again only after a rate limit, which shows that nothing was done. */
  once<T>(method: string, path: string, json: object | undefined, options?: CallOptions): Promise<T> {
    const onRetry = (notice: RetryNotice): void => {
      if ((notice.error as StowageError).status !== 429) throw notice.error;
      this.#api.retries.onRetry?.(notice);
    };
    return this.#api.call(method, path, { ...options, json, onRetry });
  }

  remove(path: string, options: CallOptions = {}): Promise<void> {
    return this.#api.remove(path, options, async ({ status }) => status === 404);
  }
}
