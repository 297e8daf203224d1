import { setImmediate } from 'node:timers/promises';
import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { DAY } from '../../../platform/clock.ts';
import { BATCH_SIZE, inBatches } from '../../../platform/database/batches.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { isSuspendedSql } from '../../workspaces/index.ts';
import { liveIntakes, lockIntake } from '../intake-queries.ts';
import { remindersOf } from '../intake-shapes.ts';
import { boardRows } from './board.ts';
import { queueRequestMail, whyNotMail } from './request-mail.ts';

function hasFallenDue(intake: IntakeRow, now: number): RawBuilder<SqlBool> {
  const { daysBefore, daysAfter } = remindersOf(intake);
  const moments = [...daysBefore.map((days) => -days), ...daysAfter].map(
    (days) => sql`due_at + ${days * DAY}`,
  );
  const passed = moments.map((moment) => sql`(${moment} > reminded_until and ${moment} <= ${now})`);
  return sql`(${sql.join(passed, sql` or `)})`;
}

async function dueIds(db: Executor, intake: IntakeRow | undefined, now: number): Promise<string[]> {
  if (intake?.state !== 'active' || intake.reminders === null) return [];
  const requests = db.query.selectFrom('intake_requests').select('id').where('intake_id', '=', intake.id);
  return (await requests.where(hasFallenDue(intake, now)).limit(BATCH_SIZE).execute()).map(({ id }) => id);
}

/**
 * Queuing a reminder and moving `reminded_until` past it are one transaction, so it is queued once. Several that
 * were missed make one mail. The mark moves for those who owe nothing too, or sending a file back would set them off.
 */
async function remindBatch(services: Services, tx: Transaction, intakeId: string): Promise<number> {
  const intake = await lockIntake(tx, intakeId);
  const now = services.clock.now();
  const ids = await dueIds(tx, intake, now);
  if (intake === undefined || ids.length === 0) return 0;
  for (const request of await boardRows(tx, intakeId, ids)) {
    if (whyNotMail(intake, request, 'reminder', now) === undefined)
      await queueRequestMail(services, tx, intake, request, 'reminder', null);
  }
  await tx.query.updateTable('intake_requests').set({ reminded_until: now }).where('id', 'in', ids).execute();
  return ids.length;
}

export async function queueDueReminders(services: Services): Promise<void> {
  const { db, clock } = services;
  for (let after: string | undefined = ''; after !== undefined; ) {
    const intakes: IntakeRow[] = await liveIntakes(db)
      .where('reminders', 'is not', null)
      .where(isSuspendedSql('intakes.workspace_id'), '=', 0)
      .where('id', '>', after)
      .orderBy('id')
      .limit(BATCH_SIZE)
      .execute();
    for (const intake of intakes) {
      if ((await dueIds(db, intake, clock.now())).length > 0)
        await inBatches(db, (tx) => remindBatch(services, tx, intake.id));
      // SQLite answers without yielding, and requests must get their turn.
      await setImmediate();
    }
    after = intakes.at(-1)?.id;
  }
}

/** For when an intake's reminders change: a day that has passed already sends nothing. */
export async function restartReminders(tx: Transaction, intakeId: string, now: number): Promise<void> {
  await tx.query
    .updateTable('intake_requests')
    .set({ reminded_until: now })
    .where('intake_id', '=', intakeId)
    .where('reminded_until', '<', now)
    .execute();
}
