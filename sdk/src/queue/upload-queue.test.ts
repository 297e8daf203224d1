import fc from 'fast-check';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { StowageError } from '../error.ts';
import { fingerprintOf } from './fingerprint.ts';
import { UploadQueue } from './upload-queue.ts';

// Tabs, locks and real transfers are tested in a browser, through the intake page.
vi.mock('../browser/xhr-transport.ts', () => ({
  xhrTransport: () => async () => ({ status: 200, text: '', header: () => null }),
}));

beforeEach(() => {
  const methods = {
    getItem: (key) => storage[key] ?? null,
    setItem: (key, value) => Reflect.set(storage, key, value),
    removeItem: (key) => delete storage[key],
  };
  const storage = Object.create(methods);
  vi.stubGlobal('localStorage', storage);
  vi.stubGlobal('navigator', {});
});
afterEach(() => vi.unstubAllGlobals());

const pick = (name, content = name, more = {}) => ({ file: new File([content], name), target: 'a', ...more });

function setUp() {
  const uploads = new Map();
  let count = 0;
  const open = (options = {}) => {
    const queue = new UploadQueue<string>({
      name: 'test',
      async createSession({ filename }) {
        const uploadId = `${++count}`;
        uploads.set(uploadId, { filename, status: 'PENDING' });
        return { uploadId, fileId: uploadId, uploadUrl: '/', resumableUrl: '/', expiresIn: 1 };
      },
      complete: async ({ uploadId }) => Object.assign(uploads.get(uploadId), { status: 'COMPLETED' }),
      readStatus: async ({ uploadId }) => uploads.get(uploadId),
      discard: async ({ uploadId }) => uploads.delete(uploadId),
      ...options,
    });
    const shown = () => queue.getItems().map(({ name, state }) => `${name} ${state}`);
    const shows = (...rows) => expect.poll(shown).toEqual(rows);
    return Object.assign(queue, { shows, ids: () => queue.getItems().map(({ id }) => id) });
  };
  return { open, uploads, names: () => [...uploads.values()].map(({ filename }) => filename) };
}

it('tells files apart by any one byte, whatever their dates', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.uint8Array({ minLength: 1, maxLength: 99 }),
      fc.nat(),
      fc.nat(7),
      async (bytes, at, bit) => {
        const original = await fingerprintOf(new File([bytes], 'a', { lastModified: 1 }));
        expect(await fingerprintOf(new File([bytes], 'a', { lastModified: 2 }))).toBe(original);
        bytes[at % bytes.length] ^= 1 << bit;
        expect(await fingerprintOf(new File([bytes], 'a', { lastModified: 1 }))).not.toBe(original);
      },
    ),
    { seed: 1 },
  );
});

it('names every file after a reload, and sends each once when all are picked again', async () => {
  const { open, names } = setUp();
  const before = open();
  before.add([pick('a')]);
  await before.shows('a done');
  before.add([pick('b'), pick('c')]);
  before.close();

  const after = open();
  await after.shows('a done', 'b interrupted', 'c interrupted');
  after.add(['a', 'b', 'c'].map((name) => pick(name)));
  await after.shows('a done', 'b done', 'c done', 'a duplicate');
  expect(names()).toEqual(['a', 'b', 'c']);
  after.resume(after.ids());
  await after.shows('a done', 'b done', 'c done', 'a done');
});

it('keeps different files of one name and size, and one file in two targets', async () => {
  const queue = setUp().open();
  queue.add([pick('x', '1'), pick('x', '2'), pick('x', '1', { target: 'b' }), pick('x', '2')]);
  await queue.shows('x done', 'x done', 'x done', 'x duplicate');
});

it('finds that an upload arrived just before the reload', async () => {
  const { open, uploads } = setUp();
  const before = open({ complete: () => new Promise(() => before.close()) });
  before.add([pick('a')]);
  await before.shows('a waiting');
  uploads.get('1').status = 'COMPLETED';
  await open().shows('a done');
});

it('gives up a session that is made after its file was cancelled', async () => {
  const { open, uploads } = setUp();
  const queue = open({
    async createSession() {
      await Promise.resolve(queue.remove(queue.ids()));
      uploads.set('late', {});
      return { uploadId: 'late', uploadUrl: '/' };
    },
  });
  queue.add([pick('a')]);
  await queue.shows();
  expect(uploads.size).toBe(0);
});

it('tells a refusal from a failure, and tries only the failure again', async () => {
  const { open, names } = setUp();
  const reasons = { virus: 'malware: It holds a virus.', unlucky: 'scan_failed: The scanner broke.' };
  const queue = open({
    check: ({ size }) => (size === 0 ? 'It is empty.' : undefined),
    readStatus: async ({ name }) => ({
      status: reasons[name] ? 'FAILED' : 'COMPLETED',
      failureReason: reasons[name],
    }),
  });
  queue.add([pick('empty', ''), pick('virus'), pick('unlucky')]);
  await queue.shows('empty refused', 'virus refused', 'unlucky failed');
  expect(queue.getItems()[1].error).toEqual({ code: 'malware', message: 'It holds a virus.' });
  reasons.unlucky = '';
  queue.resume(queue.ids());
  await queue.shows('empty refused', 'virus refused', 'unlucky done');
  expect(names()).toEqual(['virus', 'unlucky']);
});

it('keeps an item whose removal failed', async () => {
  const discard = vi.fn().mockRejectedValueOnce(new StowageError('FORBIDDEN', 'No.', { status: 403 }));
  const queue = setUp().open({ discard });
  queue.add([pick('a')]);
  await queue.shows('a done');
  queue.remove(queue.ids());
  await expect.poll(() => queue.getItems()[0].error?.message).toBe('No.');
  queue.resume(queue.ids());
  await queue.shows();
});

it('takes in what the server lists, and says what it has lost', async () => {
  const queue = setUp().open();
  queue.add([pick('a')]);
  await queue.shows('a done');
  const fingerprint = await fingerprintOf(pick('b').file);
  await queue.sync(async () => [
    { uploadId: 'phone', name: 'b', size: 1, target: 'a', status: 'COMPLETED', fingerprint },
  ]);
  queue.add([pick('b')]);
  await queue.shows('a interrupted', 'b done', 'b duplicate');
});

it('sends a thousand files, and can leave nothing stored', async () => {
  const { open, uploads } = setUp();
  const queue = open({ rememberDone: false });
  queue.add(Array.from({ length: 1000 }, (_, at) => pick(`${at}`)));
  expect(Object.keys(localStorage)).toHaveLength(1000);
  await expect.poll(() => queue.getItems().every(({ state }) => state === 'done')).toBe(true);
  expect([uploads.size, Object.keys(localStorage)]).toEqual([1000, []]);
});
