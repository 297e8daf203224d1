import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useStowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';

const stowage = useStowage();
const receiver = useReceiver();

async function waitingOnLocks() {
  const waiting = await stowage.sql(
    "select pid from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'",
  );
  return waiting.length;
}

test('a file that is deleted after finalize has counted it is in the event all the same', async () => {
  const owner = await newOwner(stowage);
  await owner.post('/webhooks', { url: receiver.url, sources: ['intake'] });
  const visitor = await (await activeIntake(owner)).visitor();
  const { fileId } = await visitor.upload();

  // Finalize first writes these rows just after its check, and so is held there.
  const holder = new pg.Client(stowage.env.STOWAGE_DATABASE_URL);
  await holder.connect();
  onTestFinished(() => holder.end());
  await holder.query('begin; select 1 from intake_uploads for update');
  const finalizing = visitor.post('/finalize');
  await expect.poll(waitingOnLocks).toBeGreaterThanOrEqual(1);

  let isDeleted = false;
  const deleting = owner.client.delete(`/files/${fileId}`).finally(() => (isDeleted = true));
  await expect.poll(async () => isDeleted || (await waitingOnLocks()) >= 2).toBe(true);
  await holder.query('commit');

  expect([(await finalizing).status, (await deleting).status]).toEqual([200, 200]);
  const event = await receiver.event('intake.completed', { submissionId: visitor.submissionId });
  expect(event.data.files).toMatchObject([{ fileId }]);
});
