import { expect, it } from 'vitest';
import { send } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

const stowage = useStowage();

it('tells of an upload and of its deletion', async () => {
  const receiver = await startReceiver();
  await receiver.register(stowage, stowage.first);
  const { file } = await stowage.first.upload();
  const { data } = await receiver.event('file.uploaded', { fileId: file.fileId });
  expect((await send(data.url)).bytes.toString()).toBe('hello');
  await stowage.first.delete(`/files/${file.fileId}`);
  await receiver.event('file.deleted', { fileId: file.fileId });
  expect(stowage.logs().filter((line) => line.level >= 40 || line.level === 'error')).toEqual([]);
});
