import type { SelectQueryBuilder } from 'kysely';
import { ApiError, notFound } from '../../contract/errors.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables/index.ts';
import type { IntakeRow } from '../../platform/database/tables/intakes.ts';
import { inScope, type Scope } from '../../platform/http/routes.ts';
import { isLiveProject } from '../projects/index.ts';
import { isSuspendedSql } from '../workspaces/index.ts';

/** An intake is gone as soon as it or its project is deleted, although a job has yet to reach its rows. */
export function liveIntakes(db: Executor): SelectQueryBuilder<Tables, 'intakes', IntakeRow> {
  return db.query
    .selectFrom('intakes')
    .selectAll('intakes')
    .where('intakes.deleted_at', 'is', null)
    .where(isLiveProject('intakes.project_id'));
}

export function findIntake(db: Executor, id: string): Promise<IntakeRow | undefined> {
  return liveIntakes(db).where('id', '=', id).executeTakeFirst();
}

export async function getIntake(db: Executor, scope: Scope, id: string): Promise<IntakeRow> {
  const intake = await findIntake(db, id);
  if (intake === undefined || !inScope(scope, intake)) throw notFound('intake');
  return intake;
}

/** To a visitor, a draft does not exist. */
export function requirePublished(intake: IntakeRow | undefined): IntakeRow {
  if (intake !== undefined && intake.state !== 'draft') return intake;
  throw new ApiError('NOT_FOUND', 'No such upload page. Check the link with whoever sent it.');
}

/** To visitors, the intakes of a suspended workspace are disabled. */
export async function getPublishedIntake(
  db: Executor,
  slug: string,
): Promise<IntakeRow & { is_suspended: boolean }> {
  const row = await liveIntakes(db)
    .select(isSuspendedSql('intakes.workspace_id').as('is_suspended'))
    .where('slug', '=', slug)
    .executeTakeFirst();
  const intake = requirePublished(row);
  return row?.is_suspended
    ? { ...intake, state: 'disabled', is_suspended: true }
    : { ...intake, is_suspended: false };
}

/** Every change to an intake or its submissions takes this lock first, which makes all of its limits exact. */
export function takeIntakeLock(tx: Transaction, id: string): Promise<void> {
  return tx.lock(`intake:${id}`);
}

export async function lockIntake(tx: Transaction, id: string): Promise<IntakeRow | undefined> {
  await takeIntakeLock(tx, id);
  return findIntake(tx, id);
}

export async function lockOwnIntake(tx: Transaction, scope: Scope, id: string): Promise<IntakeRow> {
  await takeIntakeLock(tx, id);
  return getIntake(tx, scope, id);
}

export async function saveIntake(
  tx: Transaction,
  intake: IntakeRow,
  change: Partial<IntakeRow>,
): Promise<IntakeRow> {
  await tx.query.updateTable('intakes').set(change).where('id', '=', intake.id).execute();
  return { ...intake, ...change };
}
