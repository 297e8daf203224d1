import type { BrowserSession } from '../../../contract/dashboard/sign-in.ts';
import { notFound } from '../../../contract/errors.ts';
import { isoTime, systemClock } from '../../../platform/clock.ts';
import type { Services } from '../../../platform/services.ts';
import { recordForUser } from '../users/account-audit.ts';
import type { UserSession } from './sessions.ts';

const MAX_LISTED = 100;

/** This one, then the newest. */
export async function listSessions(
  { db, settings }: Services,
  { id, user }: UserSession,
): Promise<BrowserSession[]> {
  const rows = await db.query
    .selectFrom('user_sessions')
    .select(['id', 'method', 'ip_address', 'user_agent', 'created_at'])
    .where('user_id', '=', user.id)
    .where('expires_at', '>', systemClock.now())
    .$if(settings.oidc?.isOnly === true, (sessions) => sessions.where('method', '=', 'oidc'))
    .orderBy((row) => row('id', '=', id), 'desc')
    .orderBy('created_at', 'desc')
    .limit(MAX_LISTED)
    .execute();
  return rows.map((row) => ({
    id: row.id,
    isCurrent: row.id === id,
    method: row.method ?? 'password',
    address: row.ip_address || null,
    userAgent: row.user_agent || null,
    createdAt: isoTime(row.created_at),
  }));
}

export function endSession(
  services: Services,
  { user }: UserSession,
  id: string,
  address: string,
): Promise<void> {
  return services.db.transaction(async (tx) => {
    const session = tx.query.deleteFrom('user_sessions').where('id', '=', id).where('user_id', '=', user.id);
    if ((await session.returning('id').execute()).length === 0)
      throw notFound('session', 'It may have ended already.');
    await recordForUser(services, tx, user, address, {
      action: 'user.sessions_ended',
      summary: 'Signed one of their browsers out',
    });
  });
}
