import pg from 'pg';
import { connectionOptions, isBehindPooler } from '../../database/postgres/pool.ts';

export interface Listener {
  /** Connects unless it is connected. Call it again to recover from an outage. */
  connect(): Promise<void>;
  close(): Promise<void>;
}

/** Hears notifications on a connection of its own. Those sent while it is down are lost, as are all behind a pooler. */
export function createListener(url: string, channel: string, onMessage: (payload: string) => void): Listener {
  let current: pg.Client | undefined;
  return {
    async connect(): Promise<void> {
      if (current) return;
      const options = connectionOptions(url);
      const client = new pg.Client({ ...options, query_timeout: options.connectionTimeoutMillis });
      const drop = (): void => {
        if (current === client) current = undefined;
        client.connection.stream.destroy();
      };
      current = client;
      client.on('error', drop).on('notification', ({ payload }) => onMessage(payload ?? ''));
      try {
        await client.connect();
        if (!(await isBehindPooler(client))) await client.query(`listen ${channel}`);
      } catch (error) {
        drop();
        throw error;
      }
    },
    close: async () => current?.end(),
  };
}
