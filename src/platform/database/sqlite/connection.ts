import { closeSync, existsSync, openSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import type { CompiledQuery, QueryResult } from 'kysely';
import { errorMessage, UnavailableError } from '../../failures.ts';
import { checkParameters } from '../codec.ts';

const MAX_CACHED_STATEMENTS = 500;

/** Faults of the machine, not of the query. Told by their text: the driver gives no code for a query with rows. */
const OUTAGE = /database is locked|readonly database|disk I\/O error|disk is full|unable to open database/;

function asOutage(error: unknown): unknown {
  if (!OUTAGE.test(errorMessage(error))) return error;
  return new UnavailableError(`The database cannot be used: ${errorMessage(error)}.`, { cause: error });
}

/**
 * SQLite would make the file readable by all; its log files copy the mode of this one. An existing file is not
 * opened, since closing it would drop every lock that this process holds on it.
 */
export function createPrivately(path: string): void {
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
}

/**
 * Call it before renaming or removing a closed database, which Windows refuses while the file is open. The driver
 * cannot finalize a statement, and keeps the file open until the garbage collector has taken them all.
 */
export async function releaseClosedFiles(): Promise<void> {
  setFlagsFromString('--expose-gc');
  await runInNewContext('gc')({ type: 'major', execution: 'async' });
  // Native objects are destroyed a turn later.
  await setImmediate();
}

interface Prepared {
  statement: StatementSyncInstance;
  /** Set if the statement gives rows. */
  toRow?: (values: unknown[]) => unknown;
}

/** The driver is twice as slow at making objects as at making arrays, so the objects are made here. */
function rowMaker(names: string[]): Prepared['toRow'] {
  const blank: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, null]));
  return (values) => {
    const row = { ...blank };
    for (let at = 0; at < names.length; at++) row[names[at] as string] = values[at];
    return row;
  };
}

/** One SQLite connection with its cache of prepared statements. Every call blocks until it is done. */
export class Connection {
  readonly #handle: DatabaseSyncInstance;
  readonly #statements = new Map<string, Prepared>();

  constructor(path: string, busyTimeoutMs = 10_000) {
    this.#handle = new DatabaseSync(path, { timeout: busyTimeoutMs });
  }

  get inTransaction(): boolean {
    return this.#handle.isTransaction;
  }

  execute<Row>({ sql, parameters }: Pick<CompiledQuery, 'sql' | 'parameters'>): QueryResult<Row> {
    const values = checkParameters(parameters);
    try {
      const { statement, toRow } = this.#prepare(sql);
      if (toRow) return { rows: statement.all(...values).map(toRow) as Row[] };
      return { rows: [], numAffectedRows: BigInt(statement.run(...values).changes) };
    } catch (error) {
      throw asOutage(error);
    }
  }

  run(sql: string, ...parameters: string[]): void {
    this.execute({ sql, parameters });
  }

  close(): void {
    this.#statements.clear();
    this.#handle.close();
  }

  #prepare(sql: string): Prepared {
    let entry = this.#statements.get(sql);
    if (entry === undefined) {
      // A change of schema outdates the column names that are kept.
      if (this.#statements.size >= MAX_CACHED_STATEMENTS || /^(alter|drop) /i.test(sql))
        this.#statements.clear();
      const statement = this.#handle.prepare(sql);
      const names = statement.columns().map(({ name }) => name);
      statement.setReturnArrays(true);
      entry = { statement, toRow: names.length > 0 ? rowMaker(names) : undefined };
      this.#statements.set(sql, entry);
    }
    return entry;
  }
}
