/**
 * The one writer. Transactions that arrive close together run one after another, each as a
 * savepoint, and share one COMMIT and so one sync. None is answered before that COMMIT.
 *
 * A transaction awaits only its own queries, which are synchronous, so a whole batch runs in microtasks with
 * nothing else in between. That is how `busy` can tell that a caller is inside a transaction, and why one
 * that is still running at the next turn of the loop must be waiting on something it may not.
 */
import type { CompiledQuery, QueryResult } from 'kysely';
import { errorMessage, UnavailableError } from '../../failures.ts';
import { CommitUnknownError, type PreparedStatement, type Transaction } from '../database.ts';
import type { Connection } from './connection.ts';
import { kyselyHandle } from './kysely-handle.ts';

const MAX_BATCH = 256;
const LONGEST_GATHERING_MS = 20;

interface Member {
  work(tx: Transaction): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export class Writer {
  readonly #connection: Connection;
  readonly #query: Transaction['query'];
  readonly #waiting: Member[] = [];
  readonly #runPrepared = async <Row>({ sql }: PreparedStatement, parameters: unknown[]): Promise<Row[]> =>
    this.#execute<Row>({ sql, parameters }).rows;
  #busy = false;
  #scheduled = false;
  #closed = false;
  #pause: Promise<void> | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#query = kyselyHandle((query) => this.#execute(query));
  }

  #execute<Row>(query: Pick<CompiledQuery, 'sql' | 'parameters'>): QueryResult<Row> {
    if (!this.#busy || !this.#connection.inTransaction) throw new Error('This transaction has ended.');
    return this.#connection.execute(query);
  }

  get busy(): boolean {
    return this.#busy;
  }

  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    if (this.#closed) return Promise.reject(new UnavailableError('The database is closed.'));
    return new Promise((resolve, reject) => {
      this.#waiting.push({ work, resolve: resolve as Member['resolve'], reject });
      this.#schedule();
    });
  }

  /** Holds transactions back while another connection writes. Waiting for its lock would block this thread. */
  whilePaused(work: () => Promise<void>): Promise<void> {
    if (this.#closed) return Promise.reject(new UnavailableError('The database is closed.'));
    this.#pause = this.#batchEnd()
      .then(work)
      .finally(() => {
        this.#pause = undefined;
        this.#schedule();
      });
    return this.#pause;
  }

  async #batchEnd(): Promise<void> {
    while (this.#scheduled) await new Promise(setImmediate);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([this.#pause]);
    await this.#batchEnd();
    try {
      // The driver puts off the real close, and its checkpoint, until its statements are collected.
      this.#connection.run('pragma wal_checkpoint(passive)');
    } catch {
      // On a full disk the log stays as it is, which loses nothing.
    }
    this.#connection.close();
  }

  #schedule(): void {
    if (this.#scheduled || this.#pause || this.#waiting.length === 0) return;
    this.#scheduled = true;
    void this.#gather().then(async () => {
      const batch = this.#waiting.splice(0, MAX_BATCH);
      this.#busy = true;
      const answers = await this.#runBatch(batch).catch((error) =>
        batch.map((member) => () => member.reject(error)),
      );
      this.#busy = false;
      this.#scheduled = false;
      for (const answer of answers) answer();
      this.#schedule();
    });
  }

  /** A commit costs as much as a dozen statements, so it waits a little while each turn of the loop brings more. */
  async #gather(): Promise<void> {
    const until = performance.now() + LONGEST_GATHERING_MS;
    for (let seen = 0; seen < this.#waiting.length && (seen === 0 || performance.now() < until); ) {
      seen = this.#waiting.length;
      await new Promise(setImmediate);
    }
  }

  async #runBatch(batch: Member[]): Promise<(() => void)[]> {
    const connection = this.#connection;
    const answers: (() => void)[] = [];
    try {
      connection.run('begin immediate');
      for (const member of batch) answers.push(await this.#runMember(member));
      this.#commit();
      return answers;
    } finally {
      if (connection.inTransaction) connection.run('rollback');
    }
  }

  async #runMember(member: Member): Promise<() => void> {
    const connection = this.#connection;
    const callbacks: (() => void)[] = [];
    const tx: Transaction = {
      kind: 'sqlite',
      query: this.#query,
      runPrepared: this.#runPrepared,
      lock: async () => {},
      afterCommit: (callback) => void callbacks.push(callback),
    };
    connection.run('savepoint member');
    try {
      const result = await withinThisTurn(member.work(tx));
      connection.run('release member');
      return () => {
        member.resolve(result);
        for (const callback of callbacks) {
          try {
            callback();
          } catch (error) {
            // The commit stands, and the rest of the batch still needs its answers.
            process.emitWarning(`A step after a commit failed: ${errorMessage(error)}`);
          }
        }
      };
    } catch (error) {
      // SQLite answers a full disk by rolling back everything, the earlier members included.
      if (!connection.inTransaction) throw error;
      connection.run('rollback to member');
      connection.run('release member');
      return () => member.reject(error);
    }
  }

  #commit(): void {
    try {
      this.#connection.run('commit');
    } catch (error) {
      // After a failed sync the commit may be in the log all the same, and be found there at the next start.
      const unknown = error instanceof UnavailableError && error.message.includes('I/O error');
      throw unknown ? new CommitUnknownError(error.message, { cause: error }) : error;
    }
  }
}

function withinThisTurn<Result>(work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const watchdog = setImmediate(() =>
      reject(new Error('A transaction may wait only for its own queries.')),
    );
    work.then(resolve, reject).finally(() => clearImmediate(watchdog));
  });
}
