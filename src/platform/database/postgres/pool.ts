import pg from 'pg';
import { SECOND } from '../../clock.ts';
import { errorCode, errorMessage, UnavailableError } from '../../failures.ts';
import type { Logger } from '../../logger.ts';

/** Includes the wait for a free connection, so it must outlast an ordinary burst. */
const CONNECT_LIMIT_MS = 15 * SECOND;
const STATEMENT_LIMIT_MS = 25 * SECOND;
/** The server reports its own limit first. This one is for a server that has gone silent. */
const ANSWER_LIMIT_MS = STATEMENT_LIMIT_MS + 5 * SECOND;

// The idle limit frees the locks of a process that froze or was cut off inside a transaction.
const SESSION_SETTINGS = `
  set statement_timeout = ${STATEMENT_LIMIT_MS};
  set idle_in_transaction_session_timeout = ${ANSWER_LIMIT_MS};
  set default_transaction_isolation = 'read committed';
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`;

/** Lost connections, exhausted resources, shutdowns and time limits, I/O errors, and a read-only standby. */
const OUTAGE_CODES = /^(08|53|57|58|25006|25P03|55P03)/;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

/** The statement may or may not have run. */
export class NoAnswerError extends UnavailableError {}

/** One pooled connection. Statements are sent at once, and answered in order. */
export class Connection {
  readonly #client: pg.PoolClient;
  #broken = false;
  #limited = true;

  constructor(client: pg.PoolClient) {
    this.#client = client;
  }

  async run(text: string, values?: unknown[]): Promise<pg.QueryResult> {
    const cutOff = (): unknown => this.#client.connection.stream.destroy(new Error('it stopped answering'));
    const timer = this.#limited ? setTimeout(cutOff, ANSWER_LIMIT_MS) : undefined;
    try {
      return await this.#client.query(text, values);
    } catch (error) {
      const answered = error instanceof pg.DatabaseError;
      if (answered && !OUTAGE_CODES.test(errorCode(error) ?? '')) throw error;
      this.#broken = true;
      // A fatal error ends the session, and can come after its commit took effect.
      const Failure = answered && error.severity === 'ERROR' ? UnavailableError : NoAnswerError;
      throw new Failure(describeOutage(error), { cause: error });
    } finally {
      clearTimeout(timer);
    }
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
  const options = {
    ...connectionOptions(url),
    max: size,
    idleTimeoutMillis: 60 * SECOND,
    pipeline: true,
    types,
    async onConnect(client: pg.ClientBase): Promise<void> {
      // Its queries report the failure. An event that nobody hears would end the process.
      client.on('error', () => {});
      const settings = { text: SESSION_SETTINGS, query_timeout: CONNECT_LIMIT_MS };
      await client.query(settings);
    },
  };
  const pool = new pg.Pool(options);
  pool.on('error', (error) => log.debug({ cause: errorMessage(error) }, 'Lost an idle database connection'));
  return {
    async connect(): Promise<Connection> {
      try {
        return new Connection(await pool.connect());
      } catch (error) {
        throw new UnavailableError(describeOutage(error), { cause: error });
      }
    },
    async close(): Promise<void> {
      if (!pool.ending) await pool.end();
    },
  };
}

function describeOutage(error: unknown): string {
  return `The database is unavailable: ${errorMessage(error)}.`;
}
