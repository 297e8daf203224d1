import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectNothingOwed } from '../support/kill-run.ts';
import { MINUTE } from '../support/values.ts';
import { type Call, eventsOf, namesOf, passTime, type State, visible } from './model.ts';
import { type Answered, statesAfter } from './orderings.ts';
import { callsOf, type Round, round } from './rounds.ts';
import { Subject } from './subject.ts';

const SEED = Number(process.env.MODEL_SEED ?? 1);
const RUNS = Number(process.env.MODEL_RUNS ?? 4);
const EXTRA_RUNS = 12;
const ROUNDS = 40;
const MUST_REACH = [
  ...['create', 'put', 'complete', 'cancel', 'delete', 'finalize'].map((kind) => `${kind} ok`),
  ...['create RATE_LIMITED', 'put INVALID_STATE', 'expired', 'SIGTERM', 'SIGKILL'],
];

/** A call that a server turns away as it stops must have had no effect, so it is left out. */
async function makeAll(subject: Subject, calls: Call[], isStopping: boolean): Promise<Answered[]> {
  const outcomes = calls.map((call) =>
    subject
      .make(call)
      .catch((error) => (isStopping && error instanceof TypeError ? 'UNAVAILABLE' : Promise.reject(error))),
  );
  const answering = Promise.all(outcomes);
  if (isStopping) {
    await Promise.race([answering, ...outcomes, sleep(5)]);
    expect(await subject.stowage.stop()).toBe(0);
    await subject.stowage.start();
  }
  const answered = (await answering).map((outcome, index) => ({ call: calls[index], outcome }));
  return answered.filter(({ outcome }) => !(isStopping && outcome === 'UNAVAILABLE'));
}

async function play(subject: Subject, rounds: Round[], reached: Set<string>) {
  const { stowage } = subject;
  // More than one while the winner of a race, such as that of two PUTs, cannot be seen yet.
  let states: State[] = [{ tick: 0, uploads: {}, submitted: {} }];
  for (const [number, round] of rounds.entries()) {
    const calls = callsOf(round, number, states[0]);
    if (round.signal === 'SIGKILL') {
      await stowage.kill();
      await stowage.start();
    }
    if (round.passesTime) {
      await subject.passTime();
      states.forEach(passTime);
    }
    const answered = await makeAll(subject, calls, round.signal === 'SIGTERM');
    const story = `round ${number}: ${JSON.stringify(answered)} from ${JSON.stringify(states[0])}`;
    const possible = statesAfter(states, answered);
    expect(possible.length, `orders that explain ${story}`).toBeGreaterThan(0);

    const seen = await subject.observe();
    states = possible.filter((state) => isDeepStrictEqual(visible(state), seen));
    expect(seen, story).toEqual(visible(states[0] ?? possible[0]));
    const held = namesOf(states[0], ({ content }) => content !== undefined).length;
    await expect.poll(() => stowage.blobs(), { message: story, interval: 10 }).toHaveLength(held);

    for (const { call, outcome } of answered) reached.add(`${call.kind} ${outcome}`);
    for (const { failure } of Object.values(states[0].uploads)) if (failure) reached.add(failure);
    if (round.signal) reached.add(round.signal);
  }
  await expectNothingOwed(stowage);
  expect(states.map(eventsOf)).toContainEqual(subject.events());
  expect(stowage.temporaryFiles()).toEqual([]);
}

test('random calls at once, with lapses and restarts, act as the model does', {
  timeout: (RUNS + EXTRA_RUNS) * 3 * MINUTE,
}, async () => {
  const reached = new Set<string>();
  const property = fc.asyncProperty(
    fc.array(round, { minLength: ROUNDS, maxLength: ROUNDS }),
    async (rounds) => {
      const subject = new Subject();
      try {
        await subject.start();
        await play(subject, rounds, reached);
      } finally {
        await subject.dispose();
      }
    },
  );
  // A race does not repeat on demand, so shrinking would only lose it. The failure tells its own round.
  const run = (seed: number, numRuns: number) =>
    fc.assert(property, { seed, numRuns, unbiased: true, endOnFailure: true });
  const unreached = () => MUST_REACH.filter((outcome) => !reached.has(outcome));

  await run(SEED, RUNS);
  // Who wins a race decides where a run goes, so the same seed does not always reach the same outcomes.
  for (let extra = 1; extra <= EXTRA_RUNS && unreached().length > 0; extra++) await run(SEED + extra, 1);
  expect(unreached(), 'the runs go deep enough').toEqual([]);
});
