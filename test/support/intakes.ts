import { expect } from 'vitest';
import { type Content, callApi, type Reply, typeOf } from './client.ts';
import type { Dashboard } from './dashboard.ts';
import type { Smtp } from './smtp.ts';

type Json = Reply['body'];

function bodyOf(reply: Reply, status: number) {
  expect(reply.status, reply.body?.message).toBe(status);
  return reply.body;
}

/** The body of a public intake with one required field, `Documents`, that takes up to ten files. */
export function intakeBody(owner: Dashboard, settings: Json = {}) {
  const uploadFields = [{ label: 'Documents', maxFiles: 10 }];
  return { name: 'Onboarding', projectId: owner.projectId, accessMode: 'public', uploadFields, ...settings };
}

/** An intake, from its owner's side. */
export class TestIntake {
  constructor(
    readonly owner: Dashboard,
    /** As the last create, change, activate or disable returned it. */
    public data: Json,
  ) {}

  get path() {
    return `/intakes/${this.data.id}`;
  }

  /** The body of a GET under the intake that must succeed, such as `/submissions`. */
  async read(path = '') {
    return bodyOf(await this.owner.get(`${this.path}${path}`), 200);
  }

  async items(path: string): Promise<Json[]> {
    return (await this.read(path)).items;
  }

  async change(settings: Json) {
    this.data = bodyOf(await this.owner.patch(this.path, settings), 200).intake;
    return this;
  }

  async turn(action: 'activate' | 'disable') {
    this.data = bodyOf(await this.owner.post(`${this.path}/${action}`), 200).intake;
    return this;
  }

  /** Somebody with the link. Behind a trusted proxy, `address` is where they come from. */
  stranger(address?: string) {
    return new Visitor(this, address ? { 'x-forwarded-for': address } : {});
  }

  /** A visitor who has started a submission, with the password if one is given. */
  async visitor(password?: string) {
    const visitor = this.stranger();
    return visitor.enter(
      await (password ? visitor.post('/verify-password', { password }) : visitor.post('/submissions')),
    );
  }

  /** Makes personal requests, and gives them. */
  async ask(recipients: Json[], options: Json = {}): Promise<Json[]> {
    return bodyOf(await this.owner.post(`${this.path}/requests`, { recipients, ...options }), 201).requests;
  }

  /** The reply to a personal link. */
  openLink(url: string, body: Json = {}) {
    return this.stranger().post('/open-request', { token: url.split('#r=')[1], ...body });
  }

  /** A visitor who has opened a personal link. */
  async requested(url: string, body?: Json) {
    return this.stranger().enter(await this.openLink(url, body));
  }

  /** The reply to a review. Each decision is `[file, decision, comment]`. */
  review({ submissionId }: { submissionId: string }, ...decisions: [Json, string | null, string?][]) {
    return this.owner.post(`${this.path}/submissions/${submissionId}/review`, {
      decisions: decisions.map(([{ fileId }, decision, comment]) => ({ fileId, decision, comment })),
    });
  }

  /** A review that must succeed. Gives the submission. */
  async decide(...review: Parameters<TestIntake['review']>) {
    return bodyOf(await this.review(...review), 200).submission;
  }

  /** A visitor who has verified an address. */
  async verified(smtp: Smtp, email: string) {
    const visitor = this.stranger();
    const code = await visitor.askForCode(smtp, email);
    return visitor.enter(await visitor.post('/verify-email-otp', { email, code }));
  }
}

export async function draftIntake(owner: Dashboard, settings: Json = {}) {
  return new TestIntake(owner, bodyOf(await owner.post('/intakes', intakeBody(owner, settings)), 201).intake);
}

export async function activeIntake(owner: Dashboard, settings: Json = {}) {
  return (await draftIntake(owner, settings)).turn('activate');
}

/** The public routes. Paths are relative to `/api/v1/intake/:slug`, and `field` is a key, by default the first field's. */
export class Visitor {
  submissionId = '';
  token = '';

  constructor(
    readonly intake: TestIntake,
    readonly headers: Record<string, string> = {},
  ) {}

  call(method: string, path: string, body?: unknown) {
    const headers = { ...this.headers, ...(this.token && { authorization: `Bearer ${this.token}` }) };
    return callApi(
      this.intake.owner.stowage.url,
      method,
      `/intake/${this.intake.data.slug}${path}`,
      body,
      headers,
    );
  }

  get(path = '') {
    return this.call('GET', path);
  }

  post(path: string, body?: unknown) {
    return this.call('POST', path, body);
  }

  delete(path: string) {
    return this.call('DELETE', path);
  }

  /** Takes the token from a gate's reply, which must be a success. */
  enter(reply: Reply) {
    ({ submissionId: this.submissionId, submissionToken: this.token } = bodyOf(reply, 201));
    return this;
  }

  async askForCode(smtp: Smtp, email: string) {
    const before = smtp.mailsTo(email).length;
    bodyOf(await this.post('/request-email-otp', { email }), 202);
    return /\d{6}/.exec((await smtp.mailTo(email, before + 1)).subject)?.[0] as string;
  }

  /** By default, a session for five bytes. */
  createSession(filename = 'a.txt', { field, ...declared }: Json = {}) {
    const { uploadFields } = this.intake.data;
    const fieldId = (field ? uploadFields.find(({ key }: Json) => key === field) : uploadFields[0]).id;
    return this.post('/uploads/session', {
      fieldId,
      filename,
      contentType: typeOf(filename),
      size: 5,
      ...declared,
    });
  }

  /** Creates a session and sends the bytes, but does not complete it. */
  async send(filename = 'a.txt', content: Content = 'hello', field?: string) {
    const created = bodyOf(
      await this.createSession(filename, { field, size: Buffer.byteLength(content) }),
      201,
    );
    bodyOf(await this.intake.owner.client.put(created.uploadUrl, content, typeOf(filename)), 200);
    return created;
  }

  /** The whole flow, to its verdict. Gives the session. */
  async upload(filename = 'a.txt', content: Content = 'hello', field?: string) {
    const { uploadId } = await this.send(filename, content, field);
    bodyOf(await this.post('/uploads/complete', { uploadId }), 202);
    return (await this.intake.owner.client.settled(uploadId)).session;
  }

  async files(): Promise<Json[]> {
    return bodyOf(await this.get('/submission'), 200).files;
  }

  /** A finalize that must succeed. */
  async finalize(answers?: Json) {
    return bodyOf(await this.post('/finalize', answers && { answers }), 200);
  }
}
