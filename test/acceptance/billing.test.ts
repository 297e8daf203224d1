import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { DAY, MINUTE } from '../../src/platform/clock.ts';
import { editPlan, usePayments } from '../support/billing.ts';
import { callApi, expectError, replyOf, send } from '../support/client.ts';
import { Dashboard, newOwner, PASSWORD } from '../support/dashboard.ts';
import { doctorSays } from '../support/doctor.ts';
import { isScaled } from '../support/stack.ts';
import { newToken } from '../support/tokens.ts';

const { smtp, stripe, stowage } = usePayments();
const { account } = stripe;
const prices = { starter: account.addPrice(900), pro: account.addPrice(4500, { currency: 'jpy' }) };
const ROUTES = [
  'GET /billing',
  'GET /billing/offers',
  'POST /billing/refresh',
  'POST /billing/checkout',
  'POST /billing/portal',
];
let administrator: Dashboard;
let made = 0;

beforeAll(async () => {
  administrator = await newOwner(stowage);
  for (const [name, stripePriceId] of Object.entries(prices))
    await editPlan(administrator, name, { stripePriceId });
});
beforeEach(() => {
  stripe.failing = undefined;
  stripe.takeEvents();
});

/** A free workspace with a name of its own. They share one owner, because a sign-in costs more than a test. */
async function newWorkspace() {
  const name = `Tenant ${++made}`;
  const { workspace } = (await administrator.api('POST', '/workspaces', { name, plan: 'free' })).body;
  const { email, cookie } = administrator;
  return Object.assign(new Dashboard(stowage, { workspaceId: workspace.id }, email, cookie), { name });
}

async function checkout(owner: Dashboard, plan = 'starter') {
  const { status, body } = await owner.post('/billing/checkout', { plan });
  expect(status, body.message).toBe(200);
  return account.checkouts.get(body.url.split('/').at(-1));
}

async function refresh(owner: Dashboard) {
  const { status, body } = await owner.post('/billing/refresh');
  expect(status, body.message).toBe(200);
  return body.billing;
}

/** No event is delivered for it. */
async function subscriber(plan = 'starter') {
  const owner = await newWorkspace();
  const { id, customer } = account.pay((await checkout(owner, plan)).id);
  expect((await refresh(owner)).plan.name).toBe(plan);
  return { owner, id, customer };
}

const planOf = async (owner: Dashboard) => (await owner.get('')).body.workspace.plan;
const expectPlan = (owner: Dashboard, plan: string) => expect.poll(() => planOf(owner)).toBe(plan);
const remove = (owner) => owner.delete('', { name: owner.name, password: PASSWORD });
const mailsOf = ({ name }) => smtp.mails.filter(({ subject }) => subject.startsWith(`${name}: `));
const subjectsOf = (owner) => mailsOf(owner).map(({ subject }) => subject.split(': ')[1]);

/** The clock keeps moving, as a real one would, so that the schedule has another turn if it just missed one. */
async function expectLater(milliseconds: number, read: () => unknown, expected: unknown) {
  await stowage.advanceClock(milliseconds);
  const afterATurn = () => stowage.advanceClock(5 * MINUTE).then(read);
  await expect.poll(afterATurn, { interval: 400 }).toEqual(expected);
}

describe('events', () => {
  test('set the plan, however often and in whatever order they come', async () => {
    const owner = await newWorkspace();
    const { id } = account.pay((await checkout(owner)).id);
    const started = stripe.takeEvents();
    await stripe.deliver([...started, ...started]);
    await expectPlan(owner, 'starter');

    account.charge(id, 'failed');
    account.charge(id, 'paid');
    account.changePrice(id, prices.pro);
    const changed = stripe.takeEvents().reverse();
    await stripe.deliver([...changed, ...started]);
    await expectPlan(owner, 'pro');

    account.cancel(id);
    await Promise.all([stripe.deliver(), stripe.deliver(changed), stripe.deliver(started)]);
    await expectPlan(owner, 'free');
    const { items } = (await owner.get('/audit-log?actor=Stowage')).body;
    expect(items.map(({ summary }) => /from \w+ to \w+/.exec(summary)?.[0])).toEqual([
      'from pro to free',
      'from starter to pro',
      'from free to starter',
    ]);
    expect(mailsOf(owner)).toEqual([]);
  });

  test('that are forged, stale or altered are refused, and even a signed one is not believed', async () => {
    const owner = await newWorkspace();
    const { customer } = await checkout(owner);
    account.cancel(account.subscribe(customer, prices.pro).id);
    const [outdated] = stripe.takeEvents();
    const body = JSON.stringify(outdated);
    const reads = () => stripe.requests.filter(({ request }) => request.endsWith(customer)).length;
    const before = reads();
    for (const signature of [
      '',
      'v1=,t=',
      stripe.sign(body, { secret: 'whsec_another' }),
      stripe.sign(body, { time: stowage.now() - 6 * MINUTE }),
      stripe.sign(`${body} `),
    ])
      expectError(await replyOf(await stripe.post(body, signature)), 400, 'VALIDATION_ERROR', /signature/);
    for (const signed of ['{', 'null', '{"object":"v2.core.event"}'])
      expectError(await replyOf(await stripe.post(signed)), 400, 'VALIDATION_ERROR', /snapshot event/);
    expectError(await callApi(stowage.url, 'POST', '/billing/stripe'), 400, 'VALIDATION_ERROR');
    expectError(await replyOf(await stripe.post(body.padEnd(2 ** 20 + 1))), 413, 'PAYLOAD_TOO_LARGE');
    expect(reads()).toBe(before);

    expect((await stripe.post(body.padEnd(200_000))).status).toBe(200);
    await expect.poll(reads).toBe(before + 1);
    expect(await refresh(owner)).toMatchObject({ plan: { name: 'free' }, subscription: null });
  });

  test('that are lost are made up for within a day', async () => {
    const [joining, { owner: leaving, id }] = [await newWorkspace(), await subscriber()];
    account.pay((await checkout(joining, 'pro')).id);
    account.cancel(id);
    const plans = () => Promise.all([joining, leaving].map(planOf));
    expect(await plans()).toEqual(['free', 'starter']);
    await expectLater(DAY, plans, ['pro', 'free']);
  });

  test('that come during an outage take effect after it, and no plan changes meanwhile', async () => {
    const { owner, id, customer } = await subscriber();
    stripe.failing = /./;
    account.changePrice(id, prices.pro);
    await stripe.deliver(stripe.takeEvents().slice(-1));
    const failures = () =>
      stripe.requests.filter(({ request, status }) => request.endsWith(customer) && status === 500);
    // The library tries twice, so the job itself has failed.
    await expect.poll(() => failures().length).toBeGreaterThanOrEqual(2);
    expectError(await owner.post('/billing/portal'), 503, 'UNAVAILABLE', /Stripe is not answering/);
    expect((await owner.get('/billing')).body.billing.plan.name).toBe('starter');
    stripe.failing = undefined;
    await expectPlan(owner, 'pro');
  });

  test('of two reads at once, the older does not win by finishing last', async () => {
    const { owner, id, customer } = await subscriber();
    const held = stripe.hold(new RegExp(`/subscriptions\\?.*${customer}`));
    const older = refresh(owner);
    const release = await held;
    account.changePrice(id, prices.pro);
    expect((await refresh(owner)).plan.name).toBe('pro');
    release();
    expect((await older).plan.name).toBe('pro');
  });
});

describe('a workspace', () => {
  test("cannot gain another's subscription", async () => {
    const [payer, other] = [await newWorkspace(), await newWorkspace()];
    const theirs = await checkout(payer, 'pro');
    const claim = {
      customer: theirs.customer,
      session_id: theirs.id,
      price: prices.pro,
      workspaceId: payer.workspaceId,
    };
    await other.post('/billing/checkout', { plan: 'starter', ...claim });
    const metadata = { stowage_workspace: other.workspaceId };
    account.customer(theirs.customer).metadata = metadata;
    account.update(account.pay(theirs.id).id, { metadata });
    account.customers.set('cus_stranger', { id: 'cus_stranger', object: 'customer', metadata });
    account.subscribe('cus_stranger', prices.pro, { metadata });
    await stripe.deliver();
    await expectPlan(payer, 'pro');

    expect((await other.post(`/billing/refresh?session_id=${theirs.id}`, claim)).body.billing.plan.name).toBe(
      'free',
    );
    const portal = account.portals.get(
      (await other.post('/billing/portal', claim)).body.url.split('/').at(-1),
    );
    expect(account.customer(portal.customer).name).toBe(other.name);
  });

  test('has one customer, and one Checkout page that can be paid, however many are asked for', async () => {
    const owner = await newWorkspace();
    const replies = await Promise.all(
      ['starter', 'pro', 'starter', 'pro'].map((plan) => owner.post('/billing/checkout', { plan })),
    );
    for (const { status } of replies) expect([200, 409]).toContain(status);
    const customers = [...account.customers.values()].filter(({ name }) => name === owner.name);
    expect(customers).toHaveLength(1);
    const open = account.openCheckoutsOf(customers[0].id);
    expect(open).toHaveLength(1);
    expect(replies.map(({ body }) => body.url)).toContain(open[0].url);

    const later = await checkout(owner, 'pro');
    expect(() => account.pay(open[0].id)).toThrow(/expired/);
    account.pay(later.id);
    expectError(
      await owner.post('/billing/checkout', { plan: 'starter' }),
      409,
      'INVALID_STATE',
      /subscription already/,
    );
    expect(await planOf(owner)).toBe('pro');
  });

  test('gets no second page when the first is paid just as that is being made', async () => {
    const owner = await newWorkspace();
    const first = await checkout(owner);
    const held = stripe.hold(new RegExp(`GET /v1/checkout/sessions\\?.*${first.customer}`));
    const second = owner.post('/billing/checkout', { plan: 'pro' });
    const release = await held;
    account.pay(first.id);
    release();
    expectError(await second, 409, 'INVALID_STATE', /subscription already/);
    expect(account.openCheckoutsOf(first.customer)).toEqual([]);
    expect(await planOf(owner)).toBe('starter');
  });

  test('has a second subscription cancelled and credited, and is told once', async () => {
    const { owner, id, customer } = await subscriber();
    const second = account.subscribe(customer, prices.pro);
    const unrelated = account.subscribe(customer, account.addPrice(100));
    stripe.failing = /^DELETE/;
    expectError(await owner.post('/billing/refresh'), 503, 'UNAVAILABLE');
    expect(mailsOf(owner)).toEqual([]);
    stripe.failing = undefined;

    await expect.poll(() => subjectsOf(owner)).toEqual(['A second subscription was cancelled']);
    await stripe.deliver();
    expect(await refresh(owner)).toMatchObject({
      plan: { name: 'starter' },
      secondCancelledAt: expect.any(String),
    });
    expect(account.subscriptionsOf(customer).map(({ id }) => id)).toEqual([unrelated.id, id]);
    expect(account.credited).toEqual([second.id]);
    account.charge(id, 'failed');
    await refresh(owner);
    await expect
      .poll(() => subjectsOf(owner))
      .toEqual(['A second subscription was cancelled', 'A payment failed']);
  });

  test('that is suspended can reach the portal to cancel, and cannot subscribe', async () => {
    const { owner, id } = await subscriber();
    await administrator.api('PUT', `/admin/workspaces/${owner.workspaceId}/suspension`, { reason: 'Abuse' });
    expect((await owner.post('/billing/portal')).status).toBe(200);
    account.charge(id, 'failed');
    await refresh(owner);
    const textOf = (about) => mailsOf(owner).find(({ subject }) => subject.endsWith(about))?.text;
    await expect.poll(() => textOf('suspended')).toContain('goes on being charged');
    await expect.poll(() => textOf('failed')).toContain('Moving to a smaller plan deletes no file');
    expect(textOf('failed')).not.toContain('keeps working');
    account.cancel(id);
    expect(await refresh(owner)).toMatchObject({ plan: { name: 'free' }, maySubscribe: false });
    expectError(await owner.post('/billing/checkout', { plan: 'pro' }), 403, 'FORBIDDEN', /suspended/);
  });

  test('cannot be deleted while it would be billed, and has the rest cancelled when it is', async () => {
    const { owner, id } = await subscriber();
    expectError(await remove(owner), 409, 'INVALID_STATE', /Cancel it on the Billing page/);
    account.cancelAtPeriodEnd(id);
    await refresh(owner);
    const [paidLate, leftOpen] = [await newWorkspace(), await newWorkspace()];
    const late = account.pay((await checkout(paidLate)).id);
    const page = await checkout(leftOpen);

    for (const each of [owner, paidLate, leftOpen]) expect((await remove(each)).status).toBe(200);
    const statuses = () => [account.subscriptions.get(id), late, page].map(({ status }) => status);
    await expect.poll(statuses).toEqual(['canceled', 'canceled', 'expired']);
    const ids = [owner, paidLate, leftOpen].map(({ workspaceId }) => `'${workspaceId}'`);
    await expectLater(
      DAY,
      () => stowage.sql(`select 1 from billing_accounts where workspace_id in (${ids})`),
      [],
    );
  });
});

describe('a subscription', () => {
  test('keeps its plan for seven days after a payment fails, with one mail at each end', async () => {
    const { owner, id } = await subscriber('pro');
    account.charge(id, 'failed');
    const failed = stripe.takeEvents().slice(-2);
    await stripe.deliver([...failed, ...failed]);
    const { graceEndsAt } = (await refresh(owner)).subscription;
    expect((Date.parse(graceEndsAt) - stowage.now()) / DAY).toBeCloseTo(7, 1);

    await stowage.advanceClock(6.5 * DAY);
    account.update(id, { status: 'unpaid' });
    expect(await refresh(owner)).toMatchObject({ plan: { name: 'pro' }, subscription: { graceEndsAt } });
    await expectLater(0.5 * DAY, () => planOf(owner), 'free');
    await refresh(owner);
    await expect.poll(() => subjectsOf(owner).sort()).toEqual(['A payment failed', 'Moved to the Free plan']);
    expect(mailsOf(owner).find(({ subject }) => /failed/.test(subject))).toMatchObject({
      text: expect.stringMatching(/keeps the Pro plan for 7 days, until .* UTC.*moves to the Free plan/),
      links: [owner.pageUrl('/billing')],
    });

    account.charge(id, 'paid');
    expect(await refresh(owner)).toMatchObject({
      plan: { name: 'pro' },
      subscription: { graceEndsAt: null },
    });
  });

  test('gives its plan in the statuses that have earned it', async () => {
    const owner = await newWorkspace();
    const { customer } = await checkout(owner);
    const { id } = account.subscribe(customer, prices.pro, { status: 'incomplete' });
    const outcomes = {};
    for (const status of ['incomplete', 'incomplete_expired', 'trialing', 'paused', 'active', 'canceled']) {
      account.update(id, { status });
      const { plan, maySubscribe } = await refresh(owner);
      outcomes[status] = [plan.name, maySubscribe, account.openCheckoutsOf(customer).length];
    }
    expect(outcomes).toEqual({
      incomplete: ['free', true, 1],
      incomplete_expired: ['free', true, 1],
      trialing: ['pro', false, 0],
      paused: ['free', false, 0],
      active: ['pro', false, 0],
      canceled: ['free', true, 0],
    });
  });

  test.each(['cancel_at', 'cancel_at_period_end'] as const)(
    'that is cancelled by %s runs to its end',
    async (by) => {
      const { owner, id } = await subscriber();
      account.cancelAtPeriodEnd(id, by);
      const { plan, subscription } = await refresh(owner);
      expect([plan.name, subscription.endsAt]).toEqual(['starter', subscription.periodEndsAt]);
    },
  );

  test('keeps its plan when the plan gets a new price, and gives none for a price that was never known', async () => {
    const { owner } = await subscriber();
    const oldPrice = prices.starter;
    prices.starter = account.addPrice(1200);
    await editPlan(administrator, 'starter', { stripePriceId: prices.starter });
    expect(await refresh(owner)).toMatchObject({
      plan: { name: 'starter' },
      subscription: { price: { amount: 900 } },
    });

    const other = await newWorkspace();
    account.subscribe((await checkout(other)).customer, oldPrice);
    expect(await refresh(other)).toMatchObject({
      plan: { name: 'free' },
      subscription: { plan: null },
      maySubscribe: false,
    });
    await expect
      .poll(() => stowage.logs())
      .toContainEqual(expect.objectContaining({ workspaceId: other.workspaceId, priceId: oldPrice }));
  });

  test('leaves a plan that the administrator set by hand', async () => {
    const { owner, id } = await subscriber();
    await stowage.arrange(['limits', 'set', '--workspace', owner.workspaceId, '--plan', 'unlimited']);
    expect(await refresh(owner)).toMatchObject({ plan: { name: 'unlimited' }, isSetByHand: true });
    account.cancel(id);
    expect(await refresh(owner)).toMatchObject({ plan: { name: 'unlimited' }, subscription: null });
  });

  test('ends with its customer, and the workspace can start again', async () => {
    const { owner, customer } = await subscriber();
    account.deleteCustomer(customer);
    await stripe.deliver(stripe.takeEvents().slice(-1));
    await expectPlan(owner, 'free');
    expectError(await owner.post('/billing/portal'), 409, 'INVALID_STATE', /Subscribe first/);
    account.pay((await checkout(owner, 'pro')).id);
    expect((await refresh(owner)).plan.name).toBe('pro');
  });
});

test('a workspace may ask Stripe 30 times a minute', async () => {
  const owner = await newWorkspace();
  const replies = await Promise.all(Array.from({ length: 31 }, () => owner.post('/billing/refresh')));
  expect(replies.map(({ status }) => status).filter((status) => status !== 200)).toEqual([429]);
});

// The rest is the same on any database.
if (!isScaled) {
  test("offers have Stripe's prices, and one that cannot be bought says why", async () => {
    const { recurring } = account.prices.get(prices.pro);
    const faulty = {
      archived: account.addPrice(1, { active: false }),
      recur: account.addPrice(1, { type: 'one_time', recurring: null }),
      flat: account.addPrice(1, { recurring: { ...recurring, usage_type: 'metered' } }),
      such: 'price_mistyped',
    };
    const owner = await newWorkspace();
    for (const [name, stripePriceId] of Object.entries(faulty)) {
      await administrator.api('POST', '/admin/plans', { name, label: name, stripePriceId });
      expectError(await owner.post('/billing/checkout', { plan: name }), 409, 'INVALID_STATE', name);
    }
    for (const plan of ['free', 'unlimited', 'none'])
      expectError(await owner.post('/billing/checkout', { plan }), 400, 'VALIDATION_ERROR', /not for sale/);
    const { offers, unavailable } = (await owner.get('/billing/offers')).body;
    expect(offers).toMatchObject([
      { name: 'free', price: null },
      { name: 'starter' },
      {
        name: 'pro',
        price: { amount: 4500, currency: 'jpy', interval: 'month' },
        limits: { monthlyUploads: 50_000 },
      },
    ]);
    expect(unavailable.map(({ name }) => name)).toEqual(Object.keys(faulty));
    expect(await doctorSays(stowage, 'stripe')).toMatch(
      /^warning: .* test key\. The plan "archived" cannot be/,
    );
  });

  test('only an owner in person reaches billing, and the only owner of a paying workspace cannot leave it behind', async () => {
    const owner = await newOwner(stowage, { plan: 'free' });
    const admin = await owner.addMember('admin');
    const callers = [
      [401, {}],
      [401, { authorization: `Bearer ${owner.client.apiKey}` }],
      [403, (await newToken(owner, { role: 'owner' })).headers],
      [403, { cookie: admin.cookie }],
      [404, { cookie: administrator.cookie }],
    ] as const;
    for (const [method, path] of ROUTES.map((route) => route.split(' '))) {
      for (const [status, headers] of callers) {
        const body = method === 'POST' ? { plan: 'pro' } : undefined;
        const reply = await callApi(
          stowage.url,
          method,
          `/workspaces/${owner.workspaceId}${path}`,
          body,
          headers,
        );
        expect.soft(reply.status, path).toBe(status);
      }
    }
    const crossSite = await owner.call(
      'POST',
      '/billing/portal',
      {},
      { origin: 'https://elsewhere.example' },
    );
    expectError(crossSite, 403, 'FORBIDDEN');

    account.pay((await checkout(owner)).id);
    await refresh(owner);
    expectError(
      await owner.api('POST', '/auth/delete-account', { password: PASSWORD }),
      409,
      'INVALID_STATE',
      /only owner/,
    );
  });

  test('Stripe gets no telemetry', () => {
    const sent = stripe.requests.map(({ headers }) => JSON.stringify(headers));
    expect(sent.length).toBeGreaterThan(0);
    expect(sent.filter((headers) => /telemetry/.test(headers))).toEqual([]);
  });

  test("going live ends test subscriptions, while a wrong key or none changes no live customer's plan", async () => {
    const { owner, customer } = await subscriber();
    await stowage.stop();
    stripe.secretKey = 'sk_live_standin';
    account.customers.delete(customer);
    await stowage.start(stripe.env);
    expect(await refresh(owner)).toMatchObject({ plan: { name: 'free' }, isTestMode: false });

    const live = await subscriber();
    account.customers.delete(live.customer);
    expectError(await live.owner.post('/billing/refresh'), 503, 'UNAVAILABLE', /not of the account or mode/);
    await stowage.stop();
    await stowage.start(Object.fromEntries(Object.keys(stripe.env).map((name) => [name, ''])));
    expect(await planOf(live.owner)).toBe('starter');
    expectError(await remove(live.owner), 409, 'INVALID_STATE', /turn payments on again/);

    expect((await owner.api('GET', '/me')).body.instance.payments).toBe(false);
    for (const [method, path] of ROUTES.map((route) => route.split(' ')))
      expectError(await owner.call(method, path), 404, 'NOT_FOUND', /No such route/);
    expect((await stripe.post('{}')).status).toBe(404);
    expect((await send(`${stowage.url}/api/v1/openapi.json`)).bytes.toString()).not.toMatch(
      /stripe\b|billing/i,
    );
  });
}
