import { sql } from 'kysely';
import type { QuotaTotals } from '../../contract/dashboard/thresholds.ts';
import type {
  DayUsage,
  MonthUsage,
  StoredTotals,
  UploadTotals,
  Usage,
} from '../../contract/dashboard/usage.ts';
import { DAY, isoTime } from '../../platform/clock.ts';
import type { Executor } from '../../platform/database/database.ts';
import type { Services } from '../../platform/services.ts';
import { getWorkspace } from '../workspaces/index.ts';
import { monthName, monthStart } from './months.ts';

const DAYS_CHARTED = 30;
const NOTHING: UploadTotals = { attempts: 0, uploads: 0, uploadedBytes: 0, bytesServed: 0 };

type DayRow = UploadTotals & { day: number };

/** Days with any use, newest first. */
async function usedDays(db: Executor, workspaceId: string, since = 0): Promise<DayRow[]> {
  const { rows } = await sql<DayRow>`
    select day, sum(attempts) as attempts, sum(uploads) as uploads, sum(bytes) as "uploadedBytes",
      sum(bytes_served) as "bytesServed"
    from usage_days where workspace_id = ${workspaceId} and day >= ${since} group by day order by day desc
  `.execute(db.query);
  return rows;
}

function add(a: UploadTotals, b: UploadTotals): UploadTotals {
  return {
    attempts: a.attempts + b.attempts,
    uploads: a.uploads + b.uploads,
    uploadedBytes: a.uploadedBytes + b.uploadedBytes,
    bytesServed: a.bytesServed + b.bytesServed,
  };
}

function byMonth(days: DayRow[], now: number): MonthUsage[] {
  const months = new Map([[monthName(now), NOTHING]]);
  for (const row of days) months.set(monthName(row.day), add(months.get(monthName(row.day)) ?? NOTHING, row));
  return [...months].map(([month, totals]) => ({ month, ...totals }));
}

function recentDays(days: DayRow[], now: number): DayUsage[] {
  const first = now - (now % DAY) - (DAYS_CHARTED - 1) * DAY;
  return Array.from({ length: DAYS_CHARTED }, (_, at) => {
    const start = first + at * DAY;
    return { ...(days.find(({ day }) => day === start) ?? NOTHING), day: isoTime(start).slice(0, 10) };
  });
}

export async function storedTotals(db: Executor, workspaceId: string): Promise<StoredTotals> {
  return db.query
    .selectFrom('storage_totals')
    .select([
      sql<number>`coalesce(sum(files), 0)`.as('storedFiles'),
      sql<number>`coalesce(sum(bytes), 0)`.as('storedBytes'),
    ])
    .where('workspace_id', '=', workspaceId)
    .executeTakeFirstOrThrow();
}

/** Reads what the workspaces have stored, and used since `month` began. Gives the function that looks one up. */
export async function quotaTotals(
  db: Executor,
  ids: string[],
  month: number,
): Promise<(id: string) => QuotaTotals> {
  const { rows } = await sql<QuotaTotals & { id: string }>`
    select workspace_id as id, sum(uploads) as uploads, sum(attempts) as attempts,
      sum(served) as "bytesServed", sum(stored) as "storedBytes"
    from (
      select workspace_id, uploads, attempts, bytes_served as served, 0 as stored from usage_days
      where workspace_id in (${sql.join(['', ...ids])}) and day >= ${month}
      union all
      select workspace_id, 0, 0, 0, bytes from storage_totals where workspace_id in (${sql.join(['', ...ids])})
    ) as used group by workspace_id
  `.execute(db.query);
  const byId = new Map(rows.map((row) => [row.id, row]));
  return (id) => byId.get(id) ?? { ...NOTHING, storedBytes: 0 };
}

export async function thisMonthsTotals({ db, clock }: Services, workspaceId: string): Promise<UploadTotals> {
  return (await usedDays(db, workspaceId, monthStart(clock.now()))).reduce(add, NOTHING);
}

export async function readUsage({ db, clock }: Services, workspaceId: string): Promise<Usage> {
  const now = clock.now();
  const { plan, planLabel, overrides, limits } = await getWorkspace(db, workspaceId);
  const days = await usedDays(db, workspaceId);
  return {
    plan,
    planLabel,
    overrides,
    limits,
    month: monthName(now),
    resetsAt: isoTime(monthStart(now, 1)),
    ...days.filter(({ day }) => day >= monthStart(now)).reduce(add, NOTHING),
    ...(await storedTotals(db, workspaceId)),
    days: recentDays(days, now),
    months: byMonth(days, now),
  };
}
