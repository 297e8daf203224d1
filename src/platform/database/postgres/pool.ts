import pg from 'pg';
import { SECOND } from '../../clock.ts';
import { errorCode, errorMessage, UnavailableError } from '../../failures.ts';
import type { Logger } from '../../logger.ts';

export const POOL_SIZE = 10;
/** Includes the wait for a free connection, so it must outlast an ordinary burst. */
const CONNECT_LIMIT_MS = 15 * SECOND;
const STATEMENT_LIMIT_MS = 25 * SECOND;
/** The server reports its own limit first. This one is for a server that has gone silent. */
const ANSWER_LIMIT_MS = STATEMENT_LIMIT_MS + 5 * SECOND;

/** Lost connections, exhausted resources, shutdowns and time limits, I/O errors, and a read-only standby. */
const OUTAGE_CODES = /^(08|53|57|58|25006|25P03|55P03)/;
/** A migration has changed the columns under a statement that this session prepared before it. */
export const STALE_STATEMENT = '0A000';
const OUTAGE = 'The database is unavailable.';

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

/** The statement may or may not have run. */
export class NoAnswerError extends UnavailableError {}

/** What we need of a session, whatever the server's defaults are. */
function settings(scope: 'session' | 'local', synchronousCommit: string): string {
  // The idle limit frees the locks of a process that froze or was cut off inside a transaction.
  return `set ${scope} statement_timeout = ${STATEMENT_LIMIT_MS};
    set ${scope} idle_in_transaction_session_timeout = ${ANSWER_LIMIT_MS};
    set ${scope} synchronous_commit = ${pg.escapeLiteral(synchronousCommit === 'off' ? 'on' : synchronousCommit)}`;
}

/**
 * A pooler may give each transaction another session, which other clients use in between. So behind one, nothing may
 * outlast a transaction: no setting, and no `LISTEN`. It shows by greeting us with a process id of its own making.
 */
export async function isBehindPooler(client: pg.ClientBase): Promise<boolean> {
  const { rows } = await ask(client, 'select pg_backend_pid() as id');
  return rows[0].id !== (client as { processID?: number }).processID;
}

function ask(client: pg.ClientBase, text: string): Promise<pg.QueryResult> {
  const query = { text, query_timeout: CONNECT_LIMIT_MS };
  return client.query(query);
}

/** Sets up a session that is ours alone. For a shared one, resolves to what each transaction must set instead. */
async function setUpSession(client: pg.ClientBase): Promise<string | undefined> {
  const synchronousCommit: string = (await ask(client, 'show synchronous_commit')).rows[0].synchronous_commit;
  if (await isBehindPooler(client)) return settings('local', synchronousCommit);
  await ask(
    client,
    `${settings('session', synchronousCommit)}; set default_transaction_isolation = 'read committed'`,
  );
  return undefined;
}

const statementNames = new Map<string, string>();

function nameOf(text: string): string {
  const name = statementNames.get(text) ?? `stowage_${statementNames.size}`;
  statementNames.set(text, name);
  return name;
}

/** One pooled connection. Statements are sent without waiting for earlier ones, and answered in order. */
export class Connection {
  readonly #client: pg.PoolClient;
  readonly #localSettings: string | undefined;
  #broken = false;
  #limited = true;

  constructor(client: pg.PoolClient, localSettings: string | undefined) {
    this.#client = client;
    this.#localSettings = localSettings;
  }

  get isBehindPooler(): boolean {
    return this.#localSettings !== undefined;
  }

  /** The server parses and plans a `frequent` statement once, unless a pooler hides which session has it. */
  async run(text: string, values?: unknown[], frequent = false): Promise<pg.QueryResult> {
    const { stream } = this.#client.connection;
    // A write to the socket costs more than a simple statement, so those that are ready together share one.
    stream.cork();
    process.nextTick(() => stream.uncork());
    const name = frequent && !this.isBehindPooler ? nameOf(text) : undefined;
    const cutOff = (): unknown => stream.destroy(new Error('it stopped answering'));
    const timer = this.#limited ? setTimeout(cutOff, ANSWER_LIMIT_MS) : undefined;
    try {
      return await this.#client.query({ name, text, values });
    } catch (error) {
      const answered = error instanceof pg.DatabaseError;
      if (name !== undefined && errorCode(error) === STALE_STATEMENT) this.#broken = true;
      if (answered && !OUTAGE_CODES.test(errorCode(error) ?? '')) throw error;
      this.#broken = true;
      // A fatal error ends the session, and can come after its commit took effect.
      const Failure = answered && error.severity === 'ERROR' ? UnavailableError : NoAnswerError;
      throw new Failure(OUTAGE, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  begin(): Promise<pg.QueryResult> {
    return this.run(`begin isolation level read committed; ${this.#localSettings ?? ''}`);
  }

  /** Runs a statement as a transaction of its own, under our settings, in one round trip. */
  async runAlone(text: string, values: unknown[], frequent = false): Promise<pg.QueryResult> {
    if (!this.isBehindPooler) return this.run(text, values, frequent);
    const steps = [this.begin(), this.run(text, values), this.run('commit')] as const;
    // All are answered before the connection is used again, even if one fails.
    await Promise.allSettled(steps);
    return (await Promise.all(steps))[1];
  }

  /** Lets the rest of the open transaction take as long as it needs. */
  async liftTimeLimits(): Promise<void> {
    await this.run('set local statement_timeout = 0');
    this.#limited = false;
  }

  release({ discard = false } = {}): void {
    this.#client.release(discard || this.#broken);
  }
}

export interface Pool {
  connect(): Promise<Connection>;
  close(): Promise<void>;
}

export function connectionOptions(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    fallback_application_name: 'stowage',
    connectionTimeoutMillis: CONNECT_LIMIT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10 * SECOND,
  };
}

export function createPool(url: string, size: number, log: Logger): Pool {
  const localSettings = new WeakMap<pg.ClientBase, string | undefined>();
  const options = {
    ...connectionOptions(url),
    max: size,
    idleTimeoutMillis: 60 * SECOND,
    pipeline: true,
    types,
    async onConnect(client: pg.ClientBase): Promise<void> {
      // Its queries report the failure. An event that nobody hears would end the process.
      client.on('error', () => {});
      localSettings.set(client, await setUpSession(client));
    },
  };
  const pool = new pg.Pool(options);
  pool.on('error', (error) => log.debug({ cause: errorMessage(error) }, 'Lost an idle database connection'));
  return {
    async connect(): Promise<Connection> {
      try {
        const client = await pool.connect();
        return new Connection(client, localSettings.get(client));
      } catch (error) {
        throw new UnavailableError(OUTAGE, { cause: error });
      }
    },
    async close(): Promise<void> {
      if (!pool.ending) await pool.end();
    },
  };
}
