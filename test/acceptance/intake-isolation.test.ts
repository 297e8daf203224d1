import { beforeAll, describe, expect, test } from 'vitest';
import { expectError } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake, type Visitor } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { times } from '../support/values.ts';
import { useReceiver } from '../support/webhook-receiver.ts';

const smtp = useSmtp();
const receiver = useReceiver();
const stowage = useStowage({ movableClock: true, env: () => smtp.env });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
  await owner.post('/webhooks', { url: receiver.url, sources: ['intake'] });
});

const GIB = 1024 ** 3;
const statuses = (replies: { status: number }[]) => replies.map(({ status }) => status).sort();
const eventOf = ({ submissionId }: Visitor) => receiver.event('intake.completed', { submissionId });

/** Every route that names an upload or a file. */
function touch(visitor: Visitor, { uploadId, fileId }: Record<string, string>) {
  return Promise.all([
    visitor.post('/uploads/complete', { uploadId }),
    visitor.get(`/uploads/session/${uploadId}`),
    visitor.delete(`/uploads/session/${uploadId}`),
    visitor.delete(`/files/${fileId}`),
  ]);
}

async function workspaceWith(...flags: string[]) {
  const limited = await newOwner(stowage);
  await stowage.json(['limits', 'set', '--workspace', limited.workspaceId, ...flags]);
  return limited;
}

describe('a token reaches nothing', () => {
  test('of another submission, another intake or the API', async () => {
    const [intake, other] = [await activeIntake(owner), await activeIntake(owner)];
    const [visitor, neighbour] = [await intake.visitor(), await intake.visitor()];
    const theirs = [
      await neighbour.send(),
      await (await other.visitor()).send(),
      await owner.client.session(),
    ];
    for (const upload of theirs) {
      for (const reply of await touch(visitor, upload)) expectError(reply, 404, 'NOT_FOUND');
    }
    for (const token of [visitor.token, owner.client.apiKey, '']) {
      const outsider = Object.assign(other.stranger(), { token });
      for (const reply of [
        await outsider.get('/submission'),
        await outsider.createSession(),
        await outsider.post('/finalize'),
      ])
        expectError(reply, 401, 'UNAUTHORIZED');
    }
    const asKey = { authorization: `Bearer ${visitor.token}` };
    expectError(await owner.client.call('GET', '/public/whoami', undefined, asKey), 401, 'UNAUTHORIZED');
  });

  test('once it is finalized or the intake is closed, but for its receipt', async () => {
    const intake = await activeIntake(owner);
    const [done, midway] = [await intake.visitor(), await intake.visitor()];
    const { id: uploadId, fileId } = await done.upload();
    const finalized = await done.finalize();
    for (const reply of [...(await touch(done, { uploadId, fileId })), await done.createSession()])
      expectError(reply, 409, 'INVALID_STATE');

    const open = await midway.send();
    await intake.turn('disable');
    const rest = [
      midway.get('/submission'),
      midway.createSession(),
      midway.post('/finalize'),
      midway.post('/submissions'),
      midway.post('/verify-password'),
    ];
    for (const reply of [...(await touch(midway, open)), ...(await Promise.all(rest))])
      expectError(reply, 410, 'EXPIRED', /disabled/);
    expect(await done.finalize()).toEqual(finalized);
    expect(await done.files()).toHaveLength(1);
  });
});

describe('under a race', () => {
  test.each([
    [{ accessMode: 'one_time' }, 1],
    [{ maxSubmissions: 3 }, 3],
  ])('of ten finalizes on %j, %i win', async (settings, winners) => {
    const intake = await activeIntake(owner, settings);
    const visitors = await times(10, () => intake.visitor());
    await times(10, (at) => visitors[at].upload());
    const replies = await times(10, (at) => visitors[at].post('/finalize'));
    expect(statuses(replies)).toEqual([...Array(winners).fill(200), ...Array(10 - winners).fill(410)]);
    expect((await intake.stranger().get()).body.status).toBe('completed');
    expectError(await intake.stranger().post('/submissions'), 410, 'EXPIRED');
    expectError(await owner.post(`${intake.path}/activate`), 409, 'INVALID_STATE', /completed/);
    for (const winner of visitors.filter((_, at) => replies[at].status === 200)) {
      await winner.finalize();
      await eventOf(winner);
    }
    expect(receiver.events('intake.completed', { intakeId: intake.data.id })).toHaveLength(winners);

    await intake.change({ accessMode: 'public', maxSubmissions: 4 });
    expect(intake.data.status).toBe('accessMode' in settings ? 'completed' : 'active');
  });

  test('maxFiles holds', async () => {
    const visitor = await (
      await activeIntake(owner, { uploadFields: [{ label: 'Three', maxFiles: 3 }] })
    ).visitor();
    expect(statuses(await times(12, () => visitor.createSession()))).toEqual([
      ...Array(3).fill(201),
      ...Array(9).fill(400),
    ]);
  });

  test('a file is either taken back or submitted', async () => {
    const intake = await activeIntake(owner);
    await times(6, async () => {
      const visitor = await intake.visitor();
      const { fileId } = await visitor.upload();
      const replies = await Promise.all([visitor.post('/finalize'), visitor.delete(`/files/${fileId}`)]);
      const outcome = [...replies, await owner.client.get(`/files/${fileId}`)].map(({ status }) => status);
      expect([
        [200, 409, 200],
        [400, 200, 404],
      ]).toContainEqual(outcome);
    });
  });

  test("intakes together hold half of a project's pending slots, and count toward its quota", async () => {
    const limited = await workspaceWith('--pending-sessions', '6', '--monthly-uploads', '7');
    const visitors = await times(2, async () => (await activeIntake(limited)).visitor());
    const replies = await times(8, (at) => visitors[at % 2].createSession());
    expect(statuses(replies)).toEqual([...Array(3).fill(201), ...Array(5).fill(429)]);
    expect(replies.find(({ status }) => status === 429)?.headers.get('retry-after')).toBe('5');
    expect(statuses(await times(4, () => limited.client.createSession()))).toEqual([201, 201, 201, 429]);

    await stowage.advanceClock(301_000);
    for (let sent = 0; sent < 7; sent++) await visitors[0].upload();
    expectError(await limited.client.createSession(), 402, 'QUOTA_EXCEEDED');
    expectError(await visitors[1].createSession(), 402, 'QUOTA_EXCEEDED', /whoever sent the link/);
  });

  test('unsubmitted files take at most 2 GiB, or what the owner sets', async () => {
    const roomy = await workspaceWith('--max-file-size', String(5 * GIB));
    const large = await (await activeIntake(roomy)).visitor();
    expectError(
      await large.createSession('a.zip', { size: 2 * GIB + 1 }),
      402,
      'QUOTA_EXCEEDED',
      /not yet submitted/,
    );
    expect(statuses(await times(5, () => large.createSession('a.zip', { size: GIB / 4 })))).toEqual([
      201, 201, 429, 429, 429,
    ]);

    const intake = await activeIntake(roomy, { unsubmittedBytes: 9 });
    const [first, second] = [await intake.visitor(), await intake.visitor()];
    await first.upload();
    expectError(await second.createSession(), 402, 'QUOTA_EXCEEDED');
    await first.finalize();
    await second.upload();
    await intake.change({ unsubmittedBytes: 10 });
    await second.upload();
  });
});
