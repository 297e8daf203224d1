import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { fairResolver } from './fair-resolver.ts';

const ADDRESSES = [{ address: '127.0.0.1', family: 4 }];

/** Look-ups stay under way until the test ends them, with an error's code or with an answer. */
function heldLookups() {
  const underWay = new Map<string, (code?: string) => void>();
  const started: string[] = [];
  const resolve = fairResolver(
    (name) =>
      new Promise((answer, fail) => {
        started.push(name);
        underWay.set(name, (code) =>
          code ? fail(Object.assign(new Error(code), { code })) : answer(ADDRESSES),
        );
      }),
  );
  return {
    started,
    ask: (...names: string[]) => Promise.all(names.map((name) => resolve(name).catch((error) => error.code))),
    async running() {
      await nextTurn();
      return [...underWay.keys()];
    },
    async end(name: string, code?: string) {
      underWay.get(name)?.(code);
      underWay.delete(name);
      await nextTurn();
    },
  };
}

test('callers share the look-up of a name, and its answer is not kept', async () => {
  const { ask, end, started } = heldLookups();
  const answers = ask('a.test', 'a.test');
  await end('a.test');
  expect(await answers).toEqual([ADDRESSES, ADDRESSES]);
  void ask('a.test');
  expect(started).toEqual(['a.test', 'a.test']);
});

test('names that got no answer take turns until they get one, and hold up no other', async () => {
  const { ask, end, running } = heldLookups();
  const first = ask('a.test', 'b.test', 'unknown.test');
  await end('a.test', 'EAI_AGAIN');
  await end('b.test', 'EAI_AGAIN');
  await end('unknown.test', 'ENOTFOUND');
  expect(await first).toEqual(['EAI_AGAIN', 'EAI_AGAIN', 'ENOTFOUND']);

  const second = ask('a.test', 'b.test', 'unknown.test');
  expect(await running()).toEqual(['unknown.test', 'a.test']);
  await end('unknown.test');
  await end('a.test', 'EAI_AGAIN');
  expect(await running()).toEqual(['b.test']);
  await end('b.test');
  expect(await second).toEqual(['EAI_AGAIN', ADDRESSES, ADDRESSES]);

  void ask('a.test', 'b.test');
  expect(await running()).toEqual(['b.test', 'a.test']);
});
