import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import { DAY, HOUR, SECOND } from '../../../platform/clock.ts';
import { BATCH_SIZE, deleteOlderThan, inBatches } from '../../../platform/database/batches.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { Tables } from '../../../platform/database/tables/index.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Schedule } from '../../../platform/queue/queue.ts';
import type { Services } from '../../../platform/services.ts';
import { deadLeaseSweep } from './leases.ts';
import { hasLapsedSql } from './states.ts';
import { erase, expire, giveUpKeptBytes } from './transitions.ts';

const ENDED_SESSIONS_KEPT_MS = 90 * DAY;
const SESSIONS_READ_AT_ONCE = 1000;

type Condition = (where: ExpressionBuilder<Tables, 'upload_sessions'>) => Expression<SqlBool>;

/** Applies a transition to each matching session, in batches. It must leave the session unmatched. */
export function forEachSession(
  services: Services,
  matches: Condition,
  transition: (services: Services, tx: Transaction, session: SessionRow) => Promise<unknown>,
): Promise<void> {
  return inBatches(services.db, async (tx) => {
    const sessions = await tx.query
      .selectFrom('upload_sessions')
      .selectAll()
      .where(matches)
      .limit(BATCH_SIZE)
      .$if(tx.kind === 'postgres', (query) => query.forUpdate())
      .execute();
    for (const session of sessions) await transition(services, tx, session);
    return sessions.length;
  });
}

export function sessionSchedules(services: Services): Schedule[] {
  const { db, clock } = services;
  const endDeadLeases = deadLeaseSweep(services);
  const expireLapsed = async (): Promise<void> => {
    await endDeadLeases();
    await forEachSession(services, () => hasLapsedSql(clock.now()), expire);
  };
  const prune = async (): Promise<void> => {
    const now = clock.now();
    await forEachSession(services, (where) => where('bytes_kept_until', '<=', now), giveUpKeptBytes);
    await deleteOlderThan(db, 'upload_sessions', 'ended_at', now - ENDED_SESSIONS_KEPT_MS);
    await deleteOlderThan(db, 'idempotency_keys', 'expires_at', now);
  };
  return [
    { name: 'expire-sessions', everyMs: 5 * SECOND, run: expireLapsed },
    { name: 'prune-sessions', everyMs: HOUR, run: prune },
  ];
}

export async function purgeProjectSessions(services: Services, projectId: string): Promise<void> {
  await forEachSession(
    services,
    (where) => where('project_id', '=', projectId).and('ended_at', 'is', null),
    erase,
  );
  await forEachSession(
    services,
    (where) => where('project_id', '=', projectId).and('failure_reason', 'is not', null),
    erase,
  );
}

/** Walks the whole table by its key, since an index for this rare job would slow every upload. */
export async function purgeWorkspaceSessions(services: Services, workspaceId: string): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const from: string = after;
    after = await services.db.transaction(async (tx) => {
      const sessions = await tx.query
        .selectFrom('upload_sessions')
        .select(['id', 'workspace_id', 'ended_at'])
        .where('id', '>', from)
        .orderBy('id')
        .limit(SESSIONS_READ_AT_ONCE)
        .execute();
      // One that began after its project was purged may hold bytes, and is left to the next purge.
      const ids = sessions.flatMap((row) =>
        row.workspace_id === workspaceId && row.ended_at !== null ? row.id : [],
      );
      if (ids.length > 0) await tx.query.deleteFrom('upload_sessions').where('id', 'in', ids).execute();
      return sessions.at(-1)?.id;
    });
  }
}
