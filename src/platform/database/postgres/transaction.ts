import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { errorCode, UnavailableError } from '../../failures.ts';
import type { Logger } from '../../logger.ts';
import { checkParameters } from '../codec.ts';
import { CommitUnknownError, type Transaction } from '../database.ts';
import { type Connection, NoAnswerError, POOL_SIZE, type Pool, STALE_STATEMENT } from './pool.ts';
import { createQueryBuilder } from './query-builder.ts';

const MAX_ATTEMPTS = 5;
const CONFLICT_CODES = new Set(['40P01', '40001']);
/** Migrating a large table, or waiting for another process to, outlasts any limit that suits a request. */
const UNHURRIED_LOCK = 'migrations';

type Work<Result> = (tx: Transaction) => Promise<Result>;

export async function runTransaction<Result>(pool: Pool, log: Logger, work: Work<Result>): Promise<Result> {
  const { result, callbacks } = await retryConflicts(async () => {
    const connection = await pool.connect();
    const callbacks: (() => void)[] = [];
    try {
      return { result: await attempt(connection, work, callbacks), callbacks };
    } finally {
      connection.release();
    }
  });
  for (const callback of callbacks) {
    try {
      callback();
    } catch (error) {
      log.error({ err: error }, 'A step after a commit failed');
    }
  }
  return result;
}

/** PostgreSQL ends a deadlock by undoing one side, which can then simply run again. */
export async function retryConflicts<Result>(run: () => Promise<Result>): Promise<Result> {
  for (let attempts = 1, staleSessions = 0; ; ) {
    try {
      return await run();
    } catch (error) {
      // Such a session is closed, so the pool soon has none left.
      if (errorCode(error) === STALE_STATEMENT && staleSessions++ < POOL_SIZE) continue;
      if (!CONFLICT_CODES.has(errorCode(error) ?? '')) throw error;
      if (attempts === MAX_ATTEMPTS)
        throw new UnavailableError('The database is too busy.', { cause: error });
      await sleep(Math.random() * 20 * attempts++);
    }
  }
}

/** For a statement that commits. */
export function rethrowAsCommitUnknown(error: unknown): never {
  throw error instanceof NoAnswerError
    ? new CommitUnknownError(error.message, { cause: error.cause })
    : error;
}

async function attempt<Result>(
  connection: Connection,
  work: Work<Result>,
  callbacks: (() => void)[],
): Promise<Result> {
  let open = true;
  let firstFailure: unknown;
  let builder: Transaction['query'] | undefined;
  const run = async (text: string, values?: unknown[], frequent?: boolean): Promise<pg.QueryResult> => {
    // The connection may be serving somebody else by now.
    if (!open) throw new Error('This transaction has ended.');
    try {
      return await connection.run(text, values, frequent);
    } catch (error) {
      // Every later statement fails too, and says only that an earlier one did.
      firstFailure ??= error;
      throw firstFailure;
    }
  };

  // Not awaited, so that it shares a round trip with the first statement.
  const begun = connection.begin();
  begun.catch(() => {});

  let result: Result;
  try {
    result = await work({
      kind: 'postgres',
      get query(): Transaction['query'] {
        builder ??= createQueryBuilder((query) => run(query.sql, [...query.parameters]));
        return builder;
      },
      async runPrepared({ sql, givesRows }, parameters) {
        const answer = run(sql, checkParameters(parameters), true);
        if (givesRows || !open) return (await answer).rows;
        // Writes travel with the next read or the commit, so a row that all uploads update is not locked over a round trip.
        answer.catch(() => {});
        return [];
      },
      async lock(name: string): Promise<void> {
        if (name === UNHURRIED_LOCK) await connection.liftTimeLimits();
        await run('select pg_advisory_xact_lock(hashtextextended($1, 0))', [`stowage:${name}`], true);
      },
      afterCommit: (callback) => void callbacks.push(callback),
    });
  } catch (error) {
    open = false;
    // This fails only on a broken connection, and closing that rolls back too.
    await connection.run('rollback').catch(() => {});
    throw error;
  }

  open = false;
  const { command } = await connection.run('commit').catch(rethrowAsCommitUnknown);
  await begun;
  // A failed statement dooms the transaction even if `work` caught the error.
  if (command !== 'COMMIT') throw firstFailure;
  return result;
}
