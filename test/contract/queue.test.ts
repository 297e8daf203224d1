import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { HOUR } from '../../src/platform/clock.ts';
import type { Database } from '../../src/platform/database/database.ts';
import { newDatabase } from './adapters.ts';

let site: Awaited<ReturnType<typeof newDatabase>>;
let database: Database;
let kinds = 0;
const queues = [];

beforeAll(async () => {
  site = await newDatabase();
  database = site.database;
});
afterEach(() => Promise.all(queues.splice(0).map((queue) => queue.close())));
afterAll(() => database.close());

async function openQueue(clock?) {
  const queue = await site.openQueue(clock);
  queues.push(queue);
  return queue;
}

async function startWorker(job, handler, clock?) {
  const queue = await openQueue(clock);
  queue.work(job, handler);
  await queue.startWorking();
  return queue;
}

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

const newJob = (concurrency = 1) => ({ name: `kind-${++kinds}`, concurrency });
const add = (queue, job, payload, options?) =>
  database.transaction((tx) => queue.enqueue(tx, job, payload, options));
const depthOf = async (queue, job) => (await queue.depths()).find(({ name }) => name === job.name);
const drained = (queue, job) => expect.poll(async () => (await depthOf(queue, job))?.waiting ?? 0).toBe(0);
const upTo = (length) => Array.from({ length }, (_, n) => n);

test('a job exists if and only if its transaction commits', async () => {
  const job = newJob();
  const seen = [];
  const queue = await startWorker(job, async (payload) => void seen.push(payload));
  const undone = database.transaction(async (tx) => {
    await queue.enqueue(tx, job, { id: 'undone' });
    throw new Error('undo');
  });
  await expect(undone).rejects.toThrow('undo');
  await add(queue, job, { id: 'kept', nested: { list: [1, null, 'é'] } });
  await drained(queue, job);
  expect(seen).toEqual([{ id: 'kept', nested: { list: [1, null, 'é'] } }]);
});

test('jobs from a queue that never works wait for a worker, which runs each once', async () => {
  const job = newJob(3);
  const sender = await openQueue();
  await Promise.all(upTo(60).map((n) => add(sender, job, { n })));
  const depth = await depthOf(sender, job);
  expect(depth.waiting).toBe(60);
  expect(depth.oldestAgeMs).toBeGreaterThanOrEqual(0);

  const seen = [];
  // One server uses a SQLite file, and any number share PostgreSQL.
  const workers = upTo(database.kind === 'sqlite' ? 1 : 3);
  await Promise.all(workers.map(() => startWorker(job, async ({ n }) => void seen.push(n))));
  await add(sender, job, { n: 60 });
  await drained(sender, job);
  expect(seen.sort((a, b) => a - b)).toEqual(upTo(61));
});

test('a job that throws runs again, later', async () => {
  const job = newJob();
  const times = [];
  const queue = await startWorker(job, async () => {
    if (times.push(Date.now()) < 3) throw new Error('not yet');
  });
  await add(queue, job, {});
  await expect.poll(() => times.length).toBe(3);
  expect(times[1] - times[0]).toBeGreaterThan(900);
  expect(times[2] - times[1]).toBeGreaterThan(1900);
});

test('a delayed job neither runs nor counts as waiting before its time', async () => {
  const job = newJob();
  const ranAt = {};
  const queue = await startWorker(job, async ({ id }) => void Object.assign(ranAt, { [id]: Date.now() }));
  const start = Date.now();
  await add(queue, job, { id: 'later' }, { delayMs: HOUR });
  await add(queue, job, { id: 'soon' }, { delayMs: 700 });
  await expect.poll(() => Object.keys(ranAt)).toEqual(['soon']);
  expect(ranAt.soon - start).toBeGreaterThanOrEqual(700);
  await drained(queue, job);
});

test('delays follow the clock', async () => {
  const job = newJob();
  const seen = [];
  let lead = 5 * HOUR;
  const queue = await startWorker(job, async ({ hours }) => void seen.push(hours), {
    now: () => Date.now() + lead,
  });
  for (const hours of [3, 1]) await add(queue, job, { hours }, { delayMs: hours * HOUR });
  for (const expected of [[1], [1, 3]]) {
    lead += 2 * HOUR;
    await expect.poll(() => seen).toEqual(expected);
  }
});

test('a slow job takes one slot of its own kind, and delays nothing else', async () => {
  const [job, other] = [newJob(3), newJob()];
  const [slow, held] = [gate(), gate()];
  const counts = { running: 0, most: 0, done: 0, other: 0 };
  const queue = await openQueue();
  queue.work(job, async ({ n }) => {
    counts.most = Math.max(counts.most, ++counts.running);
    await (n === 0 ? slow : held).opened;
    counts.running--;
    counts.done++;
  });
  queue.work(other, async () => void counts.other++);
  for (const n of upTo(12)) await add(queue, job, { n });
  await queue.startWorking();

  await expect.poll(() => counts.running).toBe(3);
  await add(queue, other, {});
  await expect.poll(() => counts.other).toBe(1);
  expect((await depthOf(queue, job)).waiting).toBe(12);
  held.open();
  await expect.poll(() => counts.done).toBe(11);
  slow.open();
  await drained(queue, job);
  expect(counts.most).toBe(3);
});

test('closing lets a running job finish, and leaves the rest for the next worker', async () => {
  const job = newJob();
  const finish = gate();
  const seen = [];
  const first = await site.openQueue();
  first.work(job, async ({ n }) => {
    seen.push(`first ${n}`);
    await finish.opened;
  });
  for (const n of upTo(2)) await add(first, job, { n });
  await first.startWorking();
  await expect.poll(() => seen.length).toBe(1);
  const closing = first.close();
  finish.open();
  await closing;

  await drained(await startWorker(job, async ({ n }) => void seen.push(`second ${n}`)), job);
  expect(seen).toEqual(['first 0', 'second 1']);
});

test('a schedule runs at every start, and then once a period', async () => {
  let now = Date.now();
  const clock = { now: () => now };
  const runs = { hourly: 0 };
  const start = async () => {
    const queue = await openQueue(clock);
    queue.schedule({ name: 'hourly', everyMs: HOUR, run: async () => void runs.hourly++ });
    await queue.startWorking();
    return queue;
  };
  const first = await start();
  await expect.poll(() => runs.hourly).toBe(1);
  await first.close();
  await start();
  await expect.poll(() => runs.hourly).toBe(2);

  for (const expected of [3, 4]) {
    now += HOUR;
    await expect.poll(() => runs.hourly).toBe(expected);
  }
});

test('a schedule that throws runs again', async () => {
  let runs = 0;
  const queue = await openQueue();
  queue.schedule({ name: 'failing', everyMs: 1000, run: () => Promise.reject(new Error(`run ${++runs}`)) });
  await queue.startWorking();
  await expect.poll(() => runs).toBeGreaterThan(1);
});
