import type { CompiledQuery, Kysely } from 'kysely';
import { UnavailableError } from '../failures.ts';
import type { Tables } from './tables/index.ts';

export type DatabaseKind = 'sqlite' | 'postgres';

/** Anything that runs queries: the database itself, or a transaction. */
export interface Executor {
  readonly kind: DatabaseKind;
  readonly query: Kysely<Tables>;
  /** For `prepared`. In a transaction, one that gives no rows may resolve before it has run, and fail the rest later. */
  runPrepared<Row>(statement: PreparedStatement, parameters: unknown[]): Promise<Row[]>;
}

/** A statement that runs often, with the same text. */
export interface PreparedStatement extends Pick<CompiledQuery, 'sql'> {
  isRead: boolean;
  givesRows: boolean;
}

export function isRead({ query, sql }: CompiledQuery): boolean {
  return query.kind === 'RawNode' ? /^\s*(?:select|explain)\b/i.test(sql) : query.kind === 'SelectQueryNode';
}

export interface Transaction extends Executor {
  /** Waits until no other transaction, in any process, holds this name; held until this one ends. */
  lock(name: string): Promise<void>;
  afterCommit(callback: () => void): void;
}

/** Queries throw `UnavailableError` when the database is down or full. */
export interface Database extends Executor {
  /**
   * Resolves once the commit is durable. `work` may await only its own queries: no file, network or timer,
   * and not the outer handle. It may be run again after a deadlock, so its effects go in `afterCommit`.
   */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** The commit was sent and no answer came, so it may have happened. Nothing it refers to may be removed. */
export class CommitUnknownError extends UnavailableError {}
