import { beforeAll, expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/platform/clock.ts';
import { jpeg } from '../fixtures/index.ts';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { Library } from '../support/library.ts';
import { useStowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';

const stowage = useStowage({ movableClock: true });
const receiver = useReceiver();
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
  await owner.post('/webhooks', { url: receiver.url, events: ['file.deleted'] });
});

async function expire(library: Library) {
  await owner.patch(`/projects/${library.projectId}`, { retentionDays: 1 });
  await stowage.advanceClock(DAY + HOUR);
}

test.each<[string, (library: Library, fileId: string) => Promise<unknown>]>([
  ['the API', ({ client }, fileId) => client.delete(`/files/${fileId}`)],
  ['a bulk delete', (_, fileId) => owner.post('/files/bulk-delete', { fileIds: [fileId] })],
  ['its folder', async (library) => owner.delete(`/folders/${(await library.folder('private')).id}`)],
  ['its project', ({ projectId }) => owner.delete(`/projects/${projectId}`)],
  ['retention', expire],
])(
  'removal by %s sends file.deleted, ends the URLs, and frees bytes, thumbnails and names',
  async (_, remove) => {
    const library = await Library.create(owner);
    const { fileId, projectId, path, name, url } = await library.upload('private/private.jpg', jpeg, {
      isPublic: true,
    });
    expect((await send(`${url}?variant=thumb_64`)).status).toBe(200);
    const keys = await library.blobKeys();
    expect(keys).toHaveLength(2);

    await remove(library, fileId);
    expect((await receiver.event('file.deleted', { fileId })).data).toEqual({
      fileId,
      projectId,
      path,
      name,
    });
    expectError(await send(url), 404, 'NOT_FOUND');
    await library.expectBlobsLeft(keys, 0);
    expect(JSON.stringify(await stowage.sql(`select * from files where id = '${fileId}'`))).not.toContain(
      'private',
    );
    expect(
      await stowage.sql(
        `select 1 from storage_totals where project_id = '${projectId}' and (files != 0 or bytes != 0)`,
      ),
    ).toEqual([]);
  },
);

test('retention takes every file past its age, and no other', async () => {
  const [kept, limited] = [await Library.create(owner), await Library.create(owner)];
  await kept.upload('for-ever.txt');
  await limited.fill(Array.from({ length: 60 }, (_, at) => `old/${at}.txt`));
  await stowage.advanceClock(2 * HOUR);
  await limited.upload('young.txt');
  await owner.patch(`/projects/${limited.projectId}`, { retentionDays: 2 });

  await stowage.advanceClock(2 * DAY - HOUR);
  await expect.poll(() => receiver.events('file.deleted', { projectId: limited.projectId })).toHaveLength(60);
  expect(await limited.paths()).toEqual(['young.txt']);
  expect(await kept.paths()).toEqual(['for-ever.txt']);
});
