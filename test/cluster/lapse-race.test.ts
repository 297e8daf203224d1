import { expect, test } from 'vitest';
import { startStowage } from '../support/stowage.ts';
import { SECOND } from '../support/values.ts';

/** Holds up each change of a session's status, uncommitted, for as long as the table `gate` has a row. */
const GATE = `
  create table gate (closed boolean);
  create function wait_at_gate() returns trigger language plpgsql as $$ begin
    while exists (select from gate) loop perform pg_sleep(0.05); end loop;
    return new;
  end $$;
  create trigger gate after update on upload_sessions for each row
    when (old.status <> new.status) execute function wait_at_gate()`;

test.each(['PUT', 'complete'])('a %s that commits as its session lapses keeps its quota', async (call) => {
  const stowage = await startStowage({ movableClock: true, env: { STOWAGE_UPLOAD_TTL_SECONDS: '7200' } });
  const api = await stowage.workspace({ limits: { 'monthly-uploads': 1 } });
  const { uploadId, uploadUrl } = await api.session();
  const { expiresAt } = (await api.get(`/uploads/session/${uploadId}`)).body.session;
  if (call === 'complete') await api.put(uploadUrl);
  await stowage.sql(`${GATE}; insert into gate values (true)`);
  const waitsFor = async (event: string) =>
    (
      await stowage.sql(
        `select from pg_stat_activity where datname = current_database() and wait_event = '${event}'`,
      )
    ).length > 0;

  await stowage.advanceClock(Date.parse(expiresAt) - 30 * SECOND - stowage.now());
  const lastMinute = call === 'PUT' ? api.put(uploadUrl) : api.complete(uploadId);
  await expect.poll(() => waitsFor('PgSleep')).toBe(true);
  await stowage.advanceClock(31 * SECOND);

  let isAnswered = false;
  const rival = api.createSession().finally(() => {
    isAnswered = true;
  });
  await expect.poll(() => isAnswered || waitsFor('advisory')).toBe(true);
  await stowage.sql('delete from gate');
  expect((await lastMinute).status).toBeLessThan(300);
  expect([402, 429]).toContain((await rival).status);
});
