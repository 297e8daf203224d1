import { beforeAll, describe, expect, test } from 'vitest';
import { expectError } from '../support/client.ts';
import { type Dashboard, newAddress, newOwner } from '../support/dashboard.ts';
import { activeIntake, type TestIntake, type Visitor } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { addEndpoint } from '../support/webhook-endpoint.ts';

const smtp = useSmtp();
const stowage = useStowage({ movableClock: true, env: () => smtp.env });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const DAY = 86_400_000;
const EVENTS = ['intake.completed', 'intake.resubmitted', 'intake.approved'];
const reviewed = (settings = {}) => activeIntake(owner, { review: true, ...settings });
const open = (intake: TestIntake, url: string, body = {}) =>
  intake.stranger().post('/open-submission', { token: url.split('#c=')[1], ...body });
const reenter = async (intake: TestIntake, url: string, body = {}) =>
  intake.stranger().enter(await open(intake, url, body));
const read = async ({ intake, submissionId }: Visitor, part = '') =>
  intake.read(`/submissions/${submissionId}${part}`);
const stepsOf = async (visitor: Visitor) =>
  (await read(visitor, '/review')).review.history.map(({ action, fileName }: Record<string, string>) =>
    [action, fileName].join(' ').trim(),
  );
const fileStatus = async ({ fileId }: { fileId: string }) =>
  (await owner.client.get(`/files/${fileId}`)).status;

async function submit(visitor: Visitor, ...names: string[]) {
  const files = [];
  for (const name of names) files.push(await visitor.upload(name));
  await visitor.finalize();
  return files;
}

describe('a review', () => {
  test('sends files back in one mail, takes their replacements, and tells endpoints that ask', async () => {
    const email = newAddress('client');
    const uploadFields = [{ label: 'Documents', maxFiles: 3 }];
    const [asking, usual] = [await addEndpoint(owner, { events: EVENTS }), await addEndpoint(owner)];
    const intake = await reviewed({
      accessMode: 'email_verify',
      allowedEmails: [email],
      uploadFields,
      replyTo: 'desk@example.com',
      webhookId: usual.id,
    });
    const first = await intake.verified(smtp, email);
    const { submissionId } = first;
    const { receiver } = asking;
    const [good, blurred, spare] = await submit(first, 'good.txt', 'blurred.txt', '<b>spare.txt');
    expect((await read(first)).submission.reviewStatus).toBe('pending');

    const decide = () =>
      intake.decide(first, [good, 'approved'], [blurred, 'rejected', 'Too <dark>'], [spare, 'rejected']);
    const sentBack = await decide();
    expect(sentBack).toMatchObject({ status: 'submitted', reviewStatus: 'changes_requested' });
    await decide();
    const mail = await smtp.mailTo(email, 2);
    expect(mail.text).toContain('• blurred.txt (Documents)\nToo <dark>\n\n• <b>spare.txt (Documents)');
    expect(mail.text).toContain(sentBack.changesUrl);
    expect(mail.html).not.toMatch(/<dark>|<b>spare/);
    expect(mail.raw).toContain('Reply-To: desk@example.com');
    expect(await intake.items('/submissions?reviewStatus=changes_requested')).toHaveLength(1);
    expect(await intake.items('/submissions?reviewStatus=pending')).toEqual([]);
    expect((await owner.get(`${intake.path}/export`)).bytes.toString()).toContain(
      'Changes requested,"blurred.txt: Too <dark>',
    );

    const visitor = await reenter(intake, sentBack.changesUrl);
    expect(await visitor.files()).toMatchObject([
      { decision: 'approved' },
      { decision: 'rejected', comment: 'Too <dark>' },
      { decision: 'rejected' },
    ]);
    expectError(await visitor.delete(`/files/${good.fileId}`), 409, 'INVALID_STATE');
    expect((await visitor.post('/finalize')).body.details).toHaveLength(2);
    const sharp = await visitor.upload('sharp.txt');
    expect((await visitor.post('/finalize')).body.details).toEqual([
      { field: 'documents', message: expect.stringContaining('spare.txt') },
    ]);
    expectError(await intake.review(first, [sharp, 'approved']), 409, 'INVALID_STATE');
    expectError(await intake.review(first, [blurred, null]), 409, 'INVALID_STATE');
    expect((await visitor.delete(`/files/${spare.fileId}`)).status).toBe(200);
    expect(await fileStatus(blurred)).toBe(200);
    expect(await visitor.finalize()).toEqual(await visitor.finalize());
    expect(await fileStatus(blurred)).toBe(404);
    expectError(await visitor.createSession(), 409, 'INVALID_STATE');

    expect((await intake.decide(first, [sharp, 'approved'])).reviewStatus).toBe('approved');
    await intake.decide(first, [sharp, 'approved']);
    const { data } = await receiver.event('intake.approved', { submissionId });
    expect(data).toMatchObject({
      submitter: { email },
      files: [{ fileId: good.fileId }, { fileId: sharp.fileId }],
    });
    expect((await receiver.event('intake.resubmitted', { submissionId })).data.completedAt).toBe(
      data.completedAt,
    );
    const typesAt = async (endpoint: typeof usual) =>
      (await endpoint.deliveries())
        .map(({ type }: { type: string }) => type)
        .filter((type: string) => EVENTS.includes(type))
        .reverse();
    expect([await typesAt(asking), await typesAt(usual)]).toEqual([EVENTS, ['intake.completed']]);
    expect((await intake.read()).intake.submissionCount).toBe(1);
    expect(await intake.items('/share-logs?kind=review')).toMatchObject([
      { recipient: email, status: 'sent' },
    ]);
    expect(await stepsOf(first)).toEqual([
      'approved good.txt',
      'rejected blurred.txt',
      'rejected <b>spare.txt',
      'taken_back <b>spare.txt',
      'replaced blurred.txt',
      'resubmitted',
      'approved sharp.txt',
      'approved',
    ]);
  });

  test('can be undone, but not from under a visitor who has begun to mend', async () => {
    const intake = await reviewed();
    const visitor = await intake.visitor();
    const [one, two] = await submit(visitor, 'one.txt', 'two.txt');
    await intake.decide(visitor, [one, 'rejected', 'No']);
    const undone = await intake.decide(visitor, [one, null]);
    expect(undone.reviewStatus).toBe('pending');
    expect(undone.files[0]).not.toHaveProperty('comment');
    expectError(await visitor.createSession(), 409, 'INVALID_STATE');
    await intake.decide(visitor, [one, 'approved'], [two, 'approved']);
    expect((await intake.decide(visitor, [one, null])).reviewStatus).toBe('pending');

    await intake.decide(visitor, [one, 'rejected']);
    await visitor.delete(`/files/${one.fileId}`);
    expect((await intake.decide(visitor, [two, 'approved'])).reviewStatus).toBe('changes_requested');
    await visitor.finalize();
    expect((await intake.decide(visitor, [two, 'approved'])).reviewStatus).toBe('approved');
    expect((await stepsOf(visitor)).slice(0, 2)).toEqual(['rejected one.txt', 'undone one.txt']);
  });

  test('refuses bad decisions as a whole, and gives a viewer no link', async () => {
    const intake = await activeIntake(owner);
    const [visitor, other] = [await intake.visitor(), await intake.visitor()];
    const [[file], theirs] = [await submit(visitor, 'a.txt'), await other.upload()];
    expect((await read(visitor)).submission.reviewStatus).toBeNull();
    expectError(await intake.review(visitor, [file, 'approved']), 409, 'INVALID_STATE');
    await intake.change({ review: true });
    expectError(await intake.review(other, [theirs, 'approved']), 409, 'INVALID_STATE');
    expectError(await intake.review(visitor, [file, 'rejected'], [theirs, 'rejected']), 404, 'NOT_FOUND');
    expectError(await intake.review(visitor), 400, 'VALIDATION_ERROR');
    expectError(await intake.review(visitor, [file, 'maybe']), 400, 'VALIDATION_ERROR');
    expectError(
      await intake.review(visitor, [file, 'approved'], [file, 'rejected']),
      400,
      'VALIDATION_ERROR',
    );
    await intake.turn('disable');
    expectError(await intake.review(visitor, [file, 'rejected']), 409, 'INVALID_STATE');
    expect([(await read(visitor)).submission.reviewStatus, await stepsOf(visitor)]).toEqual(['pending', []]);

    await intake.turn('activate');
    await intake.decide(visitor, [file, 'rejected']);
    const seen = await (await owner.addMember('viewer')).get(
      `${intake.path}/submissions/${visitor.submissionId}`,
    );
    expect(seen.body.submission.reviewStatus).toBe('changes_requested');
    expect(seen.body.submission).not.toHaveProperty('changesUrl');
  });
});

describe('the way back', () => {
  test('is a link to pass on, which opens a used one-time intake for that submission only', async () => {
    const intake = await reviewed({ accessMode: 'one_time', uploadFields: [{ label: 'Passport' }] });
    const [first, stranger] = [await intake.visitor(), await intake.visitor()];
    const [file] = await submit(first, 'scan.txt');
    const { changesUrl } = await intake.decide(first, [file, 'rejected']);
    expect((await read(first, '/review')).review).toMatchObject({ email: null, lastMail: null });
    expectError(await stranger.createSession(), 410, 'EXPIRED');
    expectError(
      await open(intake, changesUrl.replace(first.submissionId, stranger.submissionId)),
      401,
      'UNAUTHORIZED',
    );

    const visitor = await reenter(intake, changesUrl);
    await visitor.upload('scan.txt', 'sharper');
    expectError(await visitor.createSession('third.txt'), 400, 'VALIDATION_ERROR');
    await visitor.finalize();
    expect(await (await reenter(intake, changesUrl)).files()).toMatchObject([
      { name: 'scan.txt', sizeBytes: 7 },
    ]);
    expect((await intake.read()).intake.status).toBe('completed');

    await owner.delete(`${intake.path}/submissions/${first.submissionId}`);
    expectError(await open(intake, changesUrl), 401, 'UNAUTHORIZED');
    expect(
      await stowage.sql(`select * from intake_review_steps where submission_id = '${first.submissionId}'`),
    ).toEqual([]);
  });

  test("still asks for the password, which is today's", async () => {
    const intake = await reviewed({ accessMode: 'password', password: 'old secret' });
    const visitor = await intake.visitor('old secret');
    const [file] = await submit(visitor, 'a.txt');
    await intake.change({ password: 'new secret' });
    const { changesUrl } = await intake.decide(visitor, [file, 'rejected']);
    expect((await visitor.createSession()).body.reason).toBe('gate_changed');
    expect((await open(intake, changesUrl)).body.reason).toBe('password_needed');
    expectError(await open(intake, changesUrl, { password: 'old secret' }), 401, 'UNAUTHORIZED');
    await submit(await reenter(intake, changesUrl, { password: 'new secret' }), 'b.txt');
    expect((await read(visitor)).submission.files).toMatchObject([{ name: 'b.txt' }]);
  });

  test('is also the email gate, and closes when the address leaves the list', async () => {
    const [email, other] = [newAddress('client'), newAddress('client')];
    const intake = await reviewed({ accessMode: 'email_verify', allowedEmails: [email, other] });
    const visitor = await intake.verified(smtp, email);
    const [file] = await submit(visitor, 'a.txt');
    const { changesUrl } = await intake.decide(visitor, [file, 'rejected']);
    await smtp.mailTo(email, 2);
    expect((await intake.verified(smtp, email)).submissionId).toBe(visitor.submissionId);
    await intake.change({ allowedEmails: [other] });
    expectError(await open(intake, changesUrl), 401, 'UNAUTHORIZED');
  });

  test('is the personal link of somebody who was asked, and no other', async () => {
    const email = newAddress('client');
    const intake = await reviewed({ accessMode: 'personal', replyTo: 'desk@example.com' });
    const [{ id, url }] = await intake.ask([{ email, name: 'Jörg Weiß' }], { send: false });
    const visitor = await intake.requested(url);
    const [file] = await submit(visitor, 'a.txt');
    expect((await intake.decide(visitor, [file, 'rejected'])).changesUrl).toBe(url);
    const { text } = await smtp.mailTo(email);
    expect(text).toContain(url);
    expect(text).toMatch(/Hello Jörg Weiß,\s+desk@example\.com /);
    await submit(await intake.requested(url), 'b.txt');
    const [again] = await visitor.files();
    expect((await owner.post(`${intake.path}/requests/${id}/revoke`)).status).toBe(200);
    expect(await intake.decide(visitor, [again, 'rejected'])).not.toHaveProperty('changesUrl');
  });
});

describe('a review that races', () => {
  /** Each order gets its turn to start first. */
  async function race<A, B>(round: number, one: () => Promise<A>, other: () => Promise<B>) {
    if (round % 2 === 0) return Promise.all([one(), other()]);
    const [b, a] = await Promise.all([other(), one()]);
    return [a, b] as const;
  }

  test('a finalize either joins the open round or opens the next', async () => {
    const intake = await reviewed();
    for (let round = 0; round < 4; round++) {
      const visitor = await intake.visitor();
      const [bad, doubtful] = await submit(visitor, 'bad.txt', 'doubtful.txt');
      await intake.decide(visitor, [bad, 'rejected']);
      await visitor.upload('better.txt');
      const [sent] = await race(
        round,
        () => visitor.post('/finalize'),
        () => intake.decide(visitor, [doubtful, 'rejected']),
      );
      const { reviewStatus, files } = (await read(visitor)).submission;
      expect([
        sent.status,
        reviewStatus,
        files.map(({ name }: { name: string }) => name),
        await stepsOf(visitor),
      ]).toBeOneOf([
        [
          200,
          'changes_requested',
          ['doubtful.txt', 'better.txt'],
          ['rejected bad.txt', 'replaced bad.txt', 'resubmitted', 'rejected doubtful.txt'],
        ],
        [
          400,
          'changes_requested',
          ['bad.txt', 'doubtful.txt', 'better.txt'],
          ['rejected bad.txt', 'rejected doubtful.txt'],
        ],
      ]);
    }
  });

  test('an erasure leaves nothing, and one that races itself approves once', async () => {
    const endpoint = await addEndpoint(owner, { events: ['intake.approved'] });
    const intake = await reviewed({ accessMode: 'personal' });
    const people = Array.from({ length: 4 }, () => ({ email: newAddress('client') }));
    for (const [round, { url }] of (await intake.ask(people, { send: false })).entries()) {
      const visitor = await intake.requested(url);
      const [file] = await submit(visitor, 'a.txt');
      await Promise.all([1, 2].map(() => intake.decide(visitor, [file, 'approved'])));
      const path = `${intake.path}/submissions/${visitor.submissionId}`;
      const [erased, review] = await race(
        round,
        () => owner.delete(path),
        () => intake.review(visitor, [file, 'rejected', 'No']),
      );
      expect([erased.status, review.status]).toBeOneOf([
        [200, 200],
        [200, 404],
      ]);
      expect([(await owner.get(path)).status, await fileStatus(file)]).toEqual([404, 404]);
      for (const table of ['review_steps', 'uploads', 'mails', 'tokens'])
        expect(
          await stowage.sql(`select * from intake_${table} where submission_id = '${visitor.submissionId}'`),
        ).toEqual([]);
    }
    expect(await endpoint.deliveries()).toHaveLength(people.length);
  });
});

describe('custom questions and minFiles', () => {
  const customQuestions = [
    { key: 'job', label: '=Job', type: 'text', required: true },
    { key: 'story', label: 'Story', type: 'long_text' },
    { key: 'income', label: 'Income', type: 'number', required: true },
    { key: 'born', label: 'Born', type: 'date' },
    { key: 'form', label: 'Form', type: 'choice', options: ['Ltd', 'Sole trader'] },
    { key: 'constructor', label: 'Married?', type: 'yes_no', required: true },
    { key: 'terms', label: 'I agree', type: 'consent', required: true },
  ];
  const responses = {
    job: '@Baker',
    story: 'Two\nlines',
    income: 0,
    born: '1980-02-29',
    form: 'Ltd',
    constructor: false,
    terms: true,
  };
  const faults = async (visitor: Visitor, body: object) =>
    (await visitor.post('/finalize', body)).body.details?.map(({ field }: { field: string }) => field);

  test('are checked at finalize, and reach the inbox, the exports and the events', async () => {
    const { receiver } = await addEndpoint(owner, { events: EVENTS });
    const intake = await reviewed({ customQuestions, questions: { name: 'required' } });
    const visitor = await intake.visitor();
    const { submissionId } = visitor;
    const file = await visitor.upload();
    const named = (keys: string[]) => keys.map((key) => `responses.${key}`);
    expect(await faults(visitor, { name: 'Ada' })).toEqual(named(['job', 'income', 'constructor', 'terms']));
    const wrong = {
      job: ' ',
      story: 'x'.repeat(5001),
      income: 'much',
      born: '1981-02-29',
      form: 'Plc',
      constructor: 'yes',
      terms: false,
    };
    expect(await faults(visitor, { name: 'Ada', responses: wrong })).toEqual(named(Object.keys(wrong)));
    expect(await faults(visitor, { name: 'Ada', responses: { ...responses, unasked: 1 } })).toBeUndefined();
    expect((await receiver.event('intake.completed', { submissionId })).data.responses).toEqual(responses);

    await intake.change({
      customQuestions: [...customQuestions.slice(1, -1), { ...customQuestions[6], label: 'I agree to more' }],
    });
    await intake.decide(visitor, [file, 'rejected']);
    await visitor.upload();
    expect(await faults(visitor, { responses: { story: null, income: -12.5 } })).toBeUndefined();
    const { story, ...kept } = { ...responses, income: -12.5 };
    const { submission } = await read(visitor);
    expect(submission).toMatchObject({ answers: { name: 'Ada' }, responseLabels: { terms: 'I agree' } });
    expect(submission.responses).toEqual(kept);
    expect((await receiver.event('intake.resubmitted', { submissionId })).data.responses).toEqual(kept);
    const [headings, row] = (await owner.get(`${intake.path}/export`)).bytes.toString().split('\r\n');
    expect(headings).toContain(
      "Documents,Story,Income,Born,Form,Married?,I agree to more,'=Job (removed),Review,Rejected files",
    );
    expect(row).toContain("a.txt,,-12.5,1980-02-29,Ltd,No,Yes,'@Baker,Pending,");
    expect((await owner.get(`${intake.path}/archive`)).bytes.toString()).toContain(
      'Married?: No\r\nI agree: Yes\r\n',
    );
  });

  test('a field needs its minFiles, and an optional one those or none', async () => {
    const uploadFields = [
      { label: 'Payslips', minFiles: 3, maxFiles: 4 },
      { label: 'Card', minFiles: 2, maxFiles: 2, required: false },
    ];
    const intake = await reviewed({ uploadFields });
    const visitor = await intake.visitor();
    const [slip] = [await visitor.upload('1.txt'), await visitor.upload('2.txt')];
    const front = await visitor.upload('front.txt', 'hello', 'card');
    expect(await faults(visitor, {})).toEqual(['payslips', 'card']);
    await visitor.delete(`/files/${front.fileId}`);
    await submit(visitor, '3.txt');
    await intake.decide(visitor, [slip, 'rejected']);
    await visitor.delete(`/files/${slip.fileId}`);
    expect((await visitor.post('/finalize')).body.message).toContain('at least 3 files');
  });
});

test('an erasure of files takes their names and comments out of the history', async () => {
  const intake = await reviewed({ folderPath: 'doomed' });
  const visitor = await intake.visitor();
  const [file] = await submit(visitor, 'secret.txt');
  await intake.decide(visitor, [file, 'rejected', 'Private']);
  await owner.post('/erasures', { projectId: owner.projectId, folderPath: 'doomed' });
  await expect
    .poll(async () => (await read(visitor, '/review')).review.history)
    .toMatchObject([{ action: 'rejected', fileName: null, comment: null }]);
});

test('retention counts from the rejection while a submission is sent back', async () => {
  const intake = await reviewed({ retentionDays: 5 });
  const [waited, done] = [await intake.visitor(), await intake.visitor()];
  const [[file], [other]] = [await submit(waited, 'a.txt'), await submit(done, 'a.txt')];
  await stowage.advanceClock(3 * DAY);
  await intake.decide(waited, [file, 'rejected']);
  await stowage.advanceClock(3 * DAY);
  await expect.poll(() => fileStatus(other)).toBe(404);
  expect(await fileStatus(file)).toBe(200);
});
