import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY } from '../../platform/clock.ts';
import { decide, NEW_STANDING, nextReadAt } from './rules.ts';

const plans = ['free', 'starter', 'pro', 'gift'].map((name) => ({
  name,
  stripePriceId: ['starter', 'pro'].includes(name) ? `price_${name}` : null,
}));
const STATUSES = 'active trialing past_due unpaid paused incomplete incomplete_expired canceled'.split(' ');
const isPaid = ({ status }) => status === 'active' || status === 'trialing';
const isOverdue = ({ status }) => status === 'past_due' || status === 'unpaid';
const priceOf = ({ items }) => items[0].priceId;

function seen(id, status, plan, endsAt = null) {
  return {
    id: `sub_${id}`,
    status,
    createdAt: id % 2,
    endsAt,
    items: [{ priceId: `price_${plan}`, periodEndsAt: 0 }],
  };
}

/** A workspace whose standing and plan carry over from one read to the next. */
function workspace(plan = 'free') {
  const state = { standing: NEW_STANDING, plan, now: 0 };
  const read = (subscriptions, known = plans) => {
    state.standing = decide(state.standing, {
      subscriptions,
      plans: known,
      currentPlan: state.plan,
      now: state.now,
    });
    state.plan = state.standing.lastPlan;
    return state.plan;
  };
  return Object.assign(state, { read });
}

const histories = (statuses, prices) =>
  fc.array(
    fc.record({
      days: fc.nat(5),
      subscriptions: fc.uniqueArray(
        fc
          .tuple(
            fc.nat(3),
            fc.constantFrom(...statuses),
            fc.constantFrom(...prices),
            fc.constantFrom(null, 99 * DAY),
          )
          .map((parts) => seen(...parts)),
        { selector: ({ id }) => id, maxLength: 3 },
      ),
    }),
    { maxLength: 12 },
  );
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 18, numRuns: 400 });

test('neither a repeated read nor the order of a list changes anything', () =>
  check(histories([...STATUSES, 'novel'], ['starter', 'pro', 'other']), (history) => {
    const [plain, shuffled] = [workspace(), workspace()];
    for (const { days, subscriptions } of history) {
      shuffled.now = plain.now += days * DAY;
      plain.read(subscriptions);
      shuffled.read(subscriptions.toReversed());
      shuffled.read(subscriptions);
      expect(shuffled.standing).toEqual(plain.standing);
    }
  }));

test('whatever came before, the plan is one that is paid for or within its grace, and one subscription is left', () =>
  check(histories(STATUSES, ['starter', 'pro']), (history) => {
    const subject = workspace();
    let overdue = { id: '', since: 0 };
    for (const { days, subscriptions } of history) {
      subject.now += days * DAY;
      const cancelledBefore = subject.standing.surplus.map(({ id }) => id);
      const plan = subject.read(subscriptions);
      const { subscription: kept, surplus } = subject.standing;

      const running = subscriptions.filter((one) => isPaid(one) || isOverdue(one) || one.status === 'paused');
      const left = running.filter(({ id }) => !surplus.some((extra) => extra.id === id));
      const candidates = running.filter(({ id }) => !cancelledBefore.includes(id));
      expect(left.map(({ id }) => id)).toEqual(candidates.length > 0 ? [kept.id] : []);
      const [only = { status: 'none' }] = left;
      expect(isPaid(only)).toBe(candidates.some(isPaid));

      if (!isOverdue(only)) overdue = { id: '', since: 0 };
      else if (overdue.id !== only.id) overdue = { id: only.id, since: subject.now };
      const isInGrace = isOverdue(only) && subject.now < overdue.since + 7 * DAY;
      expect(`price_${plan}`).toBe(isPaid(only) || isInGrace ? priceOf(only) : 'price_free');

      const next = nextReadAt(subject.standing, subject.now);
      expect(next).toBeGreaterThan(subject.now);
      expect(next).toBeLessThanOrEqual(
        Math.min(subject.now + DAY, isInGrace ? overdue.since + 7 * DAY : Infinity),
      );
    }
  }));

test('a plan that was set by hand is what a workspace has whenever nothing is in force', () =>
  check(histories(STATUSES, ['starter', 'pro']), fc.nat(11), (history, givenAt) => {
    const subject = workspace();
    for (const [step, { days, subscriptions }] of history.entries()) {
      subject.now += days * DAY;
      if (step === givenAt) subject.plan = 'gift';
      const plan = subject.read(subscriptions);
      if (!subject.standing.subscription?.isInForce) expect(plan).toBe(step < givenAt ? 'free' : 'gift');
    }
  }));

test('it stays through a lapse and its payment, until another plan is bought or the paid one is set again', () => {
  const subject = workspace();
  subject.read([seen(1, 'active', 'starter')]);
  subject.plan = 'gift';
  const statuses = ['active', 'paused', 'active'];
  expect(statuses.map((status) => subject.read([seen(1, status, 'starter')]))).toEqual([
    'gift',
    'gift',
    'gift',
  ]);
  subject.plan = 'starter';
  expect([subject.read([seen(1, 'active', 'starter')]), subject.read([])]).toEqual(['starter', 'free']);
  subject.plan = 'gift';
  expect([subject.read([seen(2, 'active', 'pro')]), subject.read([])]).toEqual(['pro', 'gift']);
});

test('buying the plan that one was given ends the gift, as does deleting that plan', () => {
  const buyer = workspace('pro');
  expect([buyer.read([seen(1, 'active', 'pro')]), buyer.read([])]).toEqual(['pro', 'free']);
  const gifted = workspace('gift');
  expect([gifted.read([seen(1, 'active', 'pro')]), gifted.read([], plans.slice(0, 3))]).toEqual([
    'pro',
    'free',
  ]);
});

test('a status that Stripe has added since changes nothing', () => {
  const subject = workspace();
  const statuses = ['novel', 'active', 'novel', 'paused', 'novel'];
  const outcomes = statuses.map((status) => subject.read([seen(1, status, 'pro')]));
  expect(outcomes).toEqual(['free', 'pro', 'pro', 'free', 'free']);
});
