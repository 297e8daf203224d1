import { beforeAll, expect, test } from 'vitest';
import { expectError, type Reply } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake, type TestIntake } from '../support/intakes.ts';
import { useStowage } from '../support/stowage.ts';
import { MINUTE } from '../support/values.ts';

const stowage = useStowage({ movableClock: true, env: { STOWAGE_TRUST_PROXY: '127.0.0.1,::1' } });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const [OFFICE, ELSEWHERE] = ['198.51.100.1', '198.51.100.2'];

const remainingOf = ({ headers }: Reply) => Number(/;r=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1]);

async function visitorAt(intake: TestIntake, address: string) {
  const visitor = intake.stranger(address);
  return visitor.enter(await visitor.post('/submissions'));
}

/** Repeats the one use that a limit has counted on an intake, in place of thousands of requests. */
function repeatUse(policy: string, intake: TestIntake, times: number) {
  return stowage.sql(
    `with recursive copies (n) as (select 1 union all select n + 1 from copies where n < ${times})
     insert into rate_hits (id, bucket, expires_at)
     select id || '-' || n, bucket, expires_at from rate_hits, copies
     where bucket like '${policy}:${intake.data.id}:%'`,
  );
}

test('an address may start 3,000 uploads on an intake in ten minutes, over all its submissions', async () => {
  const [intake, other] = [await activeIntake(owner), await activeIntake(owner)];
  const [first, second] = [await visitorAt(intake, OFFICE), await visitorAt(intake, OFFICE)];
  expect(remainingOf(await first.createSession())).toBe(2999);
  await repeatUse('intake-uploads', intake, 2998);
  expect((await second.createSession()).status).toBe(201);

  const refusal = await second.createSession();
  expectError(refusal, 429, 'RATE_LIMITED', /uploads have come from your network/);
  expect(Number(refusal.headers.get('retry-after'))).toBeGreaterThan(0);
  expect(await second.files()).toHaveLength(1);
  expect((await (await visitorAt(intake, ELSEWHERE)).createSession()).status).toBe(201);
  expect((await (await visitorAt(other, OFFICE)).createSession()).status).toBe(201);

  await stowage.advanceClock(10 * MINUTE);
  expect((await second.createSession()).status).toBe(201);
});

test('an address may try the gate of an intake 300 times in ten minutes', async () => {
  const intake = await activeIntake(owner);
  const inside = await visitorAt(intake, OFFICE);
  await repeatUse('intake-gate', intake, 298);
  await visitorAt(intake, OFFICE);
  expectError(await intake.stranger(OFFICE).post('/submissions'), 429, 'RATE_LIMITED', /opened too often/);
  expect((await inside.createSession()).status).toBe(201);
  await visitorAt(intake, ELSEWHERE);

  await stowage.advanceClock(10 * MINUTE);
  await visitorAt(intake, OFFICE);
});

test('the requests of a network are counted over all intakes, a minute at a time', async () => {
  const [intake, other] = [await activeIntake(owner), await activeIntake(owner)];
  const first = await intake.stranger('2001:db8:0:1::1').get();
  expect(first.headers.get('ratelimit-policy')).toBe('"intake-requests";q=30000;w=60');
  expect(remainingOf(first)).toBe(29_999);
  expect(remainingOf(await other.stranger('2001:db8:0:1::2').get())).toBe(29_998);
  expect(remainingOf(await intake.stranger('2001:db8:0:2::1').get())).toBe(29_999);

  await stowage.advanceClock(MINUTE);
  expect(remainingOf(await intake.stranger('2001:db8:0:1::1').get())).toBe(29_999);
});

test("visitors who start and cancel uploads leave the workspace half of its month's attempts", async () => {
  const small = await newOwner(stowage);
  await stowage.json(['limits', 'set', '--workspace', small.client.workspaceId, '--monthly-attempts', '6']);
  const visitors = [
    await visitorAt(await activeIntake(small), OFFICE),
    await visitorAt(await activeIntake(small), ELSEWHERE),
  ];
  for (const visitor of [...visitors, visitors[0]]) {
    const { uploadId } = (await visitor.createSession()).body;
    expect((await visitor.delete(`/uploads/session/${uploadId}`)).status).toBe(200);
  }
  for (const visitor of visitors)
    expectError(await visitor.createSession(), 429, 'UPLOAD_ABUSE_DETECTED', /Tell whoever sent the link/);
  for (const _ of [1, 2, 3]) await small.client.session();
  expectError(await small.client.createSession(), 429, 'UPLOAD_ABUSE_DETECTED', /6 uploads/);
});

test("an address may declare a quarter of an intake's room and not send it, over all its submissions", async () => {
  const intake = await activeIntake(owner, { unsubmittedBytes: 40 });
  const [first, second] = [await visitorAt(intake, OFFICE), await visitorAt(intake, OFFICE)];
  const [sent, cancelled] = [(await first.createSession()).body, (await second.createSession()).body];
  const expectRefusal = async () =>
    expectError(await second.createSession('a.txt', { size: 1 }), 429, 'RATE_LIMITED', /your network/);
  await expectRefusal();
  // One file may be larger than the quarter.
  expect((await (await visitorAt(intake, ELSEWHERE)).createSession('a.txt', { size: 11 })).status).toBe(201);

  await owner.client.put(sent.uploadUrl);
  expect((await first.createSession()).status).toBe(201);
  await expectRefusal();
  await second.delete(`/uploads/session/${cancelled.uploadId}`);
  expect((await first.createSession()).status).toBe(201);
  await expectRefusal();
  await stowage.advanceClock(5 * MINUTE);
  expect((await second.createSession()).status).toBe(201);
});

test("files declared from many addresses at once reserve no more than the intake's room", async () => {
  const intake = await activeIntake(owner, { unsubmittedBytes: 10 });
  const visitors = await Promise.all([1, 2, 3, 4, 5].map((host) => visitorAt(intake, `203.0.113.${host}`)));
  const replies = await Promise.all(visitors.map((visitor) => visitor.createSession()));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 201, 429, 429, 429]);
});
