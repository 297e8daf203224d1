import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Claim, Turns } from './turns.ts';

const LIMITS = { slots: 3, budget: 1024, ordinary: 192 };
const claims = fc.array(
  fc.record({
    workspaceId: fc.constantFrom('a', 'b', 'c'),
    memory: fc.constantFrom(192, 192, 300, 500, 832),
  }),
  { maxLength: 30 },
);

function startAll(wanted: Claim[]) {
  const turns = new Turns(LIMITS);
  const running: (Claim & { end(): void })[] = [];
  const start = (claim: Claim) =>
    turns.run(claim, () => new Promise<void>((end) => running.push({ ...claim, end })));
  return { running, start, all: Promise.all(wanted.map(start)) };
}

async function endOne(running: { end(): void }[], choice = 0) {
  running.splice(choice % running.length, 1)[0].end();
  await nextTurn();
}

it('runs every task, within the slots and the budget', () =>
  fc.assert(
    fc.asyncProperty(claims, fc.infiniteStream(fc.nat()), async (wanted, choices) => {
      const { running, all } = startAll(wanted);
      await nextTurn();
      for (const _ of wanted) {
        expect(running.length).toBeLessThanOrEqual(LIMITS.slots);
        expect(running.reduce((sum, { memory }) => sum + memory, 0)).toBeLessThanOrEqual(LIMITS.budget);
        await endOne(running, choices.next().value);
      }
      await all;
    }),
    { seed: 14 },
  ));

it("starts a newcomer's ordinary task at once, whatever one other workspace has asked for", () =>
  fc.assert(
    fc.asyncProperty(claims, fc.nat(10), async (wanted, ended) => {
      const { running, start } = startAll(
        wanted.map((claim) => ({ ...claim, workspaceId: 'a', isPatient: true })),
      );
      await nextTurn();
      for (let left = ended; left > 0 && running.length > 0; left--) await endOne(running);
      void start({ workspaceId: 'newcomer', memory: 192, isPatient: true });
      await nextTurn();
      expect(running.map(({ workspaceId }) => workspaceId)).toContain('newcomer');
    }),
    { seed: 14 },
  ));
