import type { Services } from '../../../platform/services.ts';

export interface Backlog {
  /** Deliveries that are due, under way or waiting for a retry. */
  owed: number;
  /** How long the longest-waiting one has been due. */
  oldestAgeMs: number;
}

/** Of the enabled endpoints, in every workspace. It reads only the index of what is owed. */
export async function webhookBacklog({ db, clock }: Services): Promise<Backlog> {
  const enabled = db.query
    .selectFrom('webhooks')
    .select('id')
    .where('deleted_at', 'is', null)
    .where('disabled_reason', 'is', null);
  const { owed, first } = await db.query
    .selectFrom('webhook_deliveries')
    .select(({ fn }) => [
      fn.countAll<number>().as('owed'),
      fn.min<number | null>('next_attempt_at').as('first'),
    ])
    .where('webhook_id', 'in', enabled)
    .where('next_attempt_at', 'is not', null)
    .executeTakeFirstOrThrow();
  return { owed, oldestAgeMs: first === null ? 0 : Math.max(0, clock.now() - first) };
}
