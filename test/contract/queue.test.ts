import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { HOUR } from '../../src/platform/clock.ts';
import type { Database } from '../../src/platform/database/database.ts';
import { UnavailableError } from '../../src/platform/failures.ts';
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

async function openQueue(clock?, log?) {
  const queue = await site.openQueue(clock, log);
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

test('a clock set back strands neither a retry nor a new job', async () => {
  const job = newJob();
  const seen = [];
  let lead = 0;
  const clock = { now: () => Date.now() + lead };
  const first = await startWorker(
    job,
    async ({ id }) => Promise.reject(new Error(`${seen.push(id)}`)),
    clock,
  );
  await add(first, job, { id: 'retry' });
  await expect.poll(() => seen.length).toBe(1);
  await first.close();
  queues.pop();
  await add(await openQueue(clock), job, { id: 'new' });

  lead = -HOUR;
  const done = [];
  await startWorker(job, async ({ id }) => void done.push(id), clock);
  await expect.poll(() => done.sort()).toEqual(['new', 'retry']);
});

/** A worker whose jobs run until the test ends them. */
async function heldWorker(concurrency, jobsByGroup) {
  const job = newJob(concurrency);
  const queue = await openQueue();
  const [started, running] = [[], []];
  let isOver = false;
  let count = 0;
  queue.work(job, async ({ group }) => {
    started.push(group);
    if (!isOver) await new Promise((end) => running.push({ group, end }));
  });
  const send = (group, jobs = 1) =>
    database.transaction(async (tx) => {
      for (const _ of upTo(jobs)) await queue.enqueue(tx, job, { group, n: count++ }, { group });
    });
  for (const [group, jobs] of Object.entries(jobsByGroup)) await send(group, jobs);
  await queue.startWorking();
  return {
    job,
    queue,
    started,
    send,
    held: (group) => running.filter((run) => run.group === group).length,
    /** Ends the oldest running job, and waits for another to start. */
    async next() {
      const before = started.length;
      running.shift().end();
      await expect.poll(() => started.length, { interval: 5 }).toBeGreaterThan(before);
    },
    endAll() {
      isOver = true;
      for (const { end } of running) end();
    },
  };
}

test('a lone group gets nearly every slot, and its backlog holds up no other', async () => {
  const worker = await heldWorker(32, { busy: 1200 });
  await expect.poll(() => worker.held('busy')).toBe(30);
  for (const group of ['second', 'third']) {
    await worker.send(group, 2);
    await expect.poll(() => worker.held(group)).toBe(1);
  }
  expect(worker.held('busy')).toBe(30);
  expect((await depthOf(worker.queue, worker.job)).waiting).toBeGreaterThanOrEqual(200);
  worker.endAll();
  await drained(worker.queue, worker.job);
  expect(worker.started).toHaveLength(1204);
});

test('groups take turns, even when there are more of them than slots', async () => {
  const worker = await heldWorker(1, { a: 4, b: 4, c: 4 });
  await expect.poll(() => worker.started).toEqual(['a']);
  for (const _ of upTo(8)) await worker.next();
  expect(worker.started.join('')).toBe('abcabcabc');
  worker.endAll();
});

test('two busy groups come to share the slots, and leave one for a third', async () => {
  const worker = await heldWorker(9, { a: 40 });
  await expect.poll(() => worker.held('a')).toBe(8);
  await worker.send('b', 40);
  await expect.poll(() => worker.held('b')).toBe(1);
  await Promise.all([worker.next(), worker.next()]);
  for (const _ of upTo(10)) await worker.next();
  expect([worker.held('a'), worker.held('b')]).toEqual([4, 4]);
  await worker.send('c');
  await expect.poll(() => worker.held('c')).toBe(1);
  worker.endAll();
});

test('jobs with equal payloads run one after another, in one slot', async () => {
  const job = newJob(2);
  const held = gate();
  const seen = [];
  const queue = await startWorker(job, async ({ id }) => {
    seen.push(id);
    if (id === 'same') await held.opened;
  });
  for (const id of ['same', 'same', 'same', 'other']) await add(queue, job, { id });
  await expect.poll(() => seen).toEqual(['same', 'other']);
  held.open();
  await drained(queue, job);
  expect(seen).toEqual(['same', 'other', 'same', 'same']);
});

async function outageWorker(handler, checkReady) {
  const job = newJob(2);
  const lines = [];
  const queue = await openQueue(undefined, pino({}, { write: (line) => lines.push(JSON.parse(line).msg) }));
  queue.work(job, handler, { checkReady });
  for (const n of upTo(20)) await add(queue, job, { n });
  await queue.startWorking();
  return { job, queue, lines };
}

test('in an outage no job is tried until the check passes, and two lines are logged', async () => {
  const counts = { tries: 0, checks: 0, done: 0 };
  let isDown = true;
  const use = async (counter) => {
    counts[counter]++;
    if (isDown) throw new UnavailableError('down');
  };
  const { job, queue, lines } = await outageWorker(
    () => use('tries').then(() => void counts.done++),
    () => use('checks'),
  );
  await expect.poll(() => counts.checks).toBeGreaterThan(2);
  await add(queue, job, { n: 20 });
  await expect.poll(() => counts.checks).toBeGreaterThan(3);
  expect(counts.tries).toBeLessThanOrEqual(job.concurrency);
  isDown = false;
  await expect.poll(() => counts.done).toBe(21);
  expect(lines).toEqual(['Jobs are paused until a service is back', 'Jobs have resumed']);
});

test('when the check passes only the job that must wait does, and its repeats are not logged', async () => {
  const counts = { tries: 0, done: 0 };
  const { lines } = await outageWorker(
    async ({ n }) => {
      if (n === 0) throw new UnavailableError(`try ${++counts.tries}`);
      counts.done++;
    },
    async () => {},
  );
  await expect.poll(() => counts).toEqual({ tries: 2, done: 19 });
  expect(lines).toEqual(['A job must wait, and will run again']);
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

test('a schedule runs at every start, and then once a period, wherever the clock is set', async () => {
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

  for (const [index, step] of [HOUR, HOUR, -1, -HOUR, HOUR].entries()) {
    now += step;
    await expect.poll(() => runs.hourly).toBe(3 + index);
  }
});

test('a schedule that throws runs again', async () => {
  let runs = 0;
  const queue = await openQueue();
  queue.schedule({ name: 'failing', everyMs: 1000, run: () => Promise.reject(new Error(`run ${++runs}`)) });
  await queue.startWorking();
  await expect.poll(() => runs).toBeGreaterThan(1);
});
