import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY, MINUTE } from '../clock.ts';
import { migrate } from '../database/migrate.ts';
import { openSqlite } from '../database/sqlite/index.ts';
import { holdBlobRemoval, watchHolds } from './blob-holds.ts';

test.each([
  { moved: 0, minutes: 15 },
  { moved: -DAY, minutes: 15 },
  { moved: DAY, minutes: 3 },
])('with the clock moved by $moved ms, only a dead hold ends, after $minutes minutes', async (row) => {
  const folder = mkdtempSync(join(tmpdir(), 'stowage-holds-'));
  const db = openSqlite(join(folder, 'test.db'));
  onTestFinished(async () => {
    vi.useRealTimers();
    await db.close();
    rmSync(folder, { recursive: true });
  });
  await migrate(db, { now: 0 });
  vi.useFakeTimers({ toFake: ['Date', 'performance', 'setInterval', 'clearInterval'] });
  let offset = 0;
  const clock = { now: () => Date.now() + offset };
  await holdBlobRemoval(db, clock);
  await db.query
    .insertInto('blob_holds')
    .values({ id: 'dead', expires_at: clock.now() + 15 * MINUTE })
    .execute();

  offset = row.moved;
  const endDeadHolds = watchHolds(db, clock);
  for (let minute = 0; minute < 20; minute++) {
    await endDeadHolds();
    const ids = (await db.query.selectFrom('blob_holds').select('id').execute()).map(({ id }) => id);
    expect(ids.filter((id) => id !== 'dead')).toHaveLength(1);
    expect(ids.includes('dead')).toBe(minute < row.minutes);
    vi.advanceTimersByTime(MINUTE);
    // Lets the renewal commit.
    await db.transaction(async () => {});
    await db.transaction(async () => {});
  }
});
