import { expect } from 'vitest';
import { eicar, programs } from '../fixtures/index.ts';
import { type Client, send } from '../support/client.ts';
import { newOwner } from '../support/dashboard.ts';
import { activeIntake, type Visitor } from '../support/intakes.ts';
import { Stowage } from '../support/stowage.ts';
import { DAY, MINUTE, times } from '../support/values.ts';
import { WebhookReceiver } from '../support/webhook-receiver.ts';
import { type Call, FILE_SIZE, LIMITS } from './model.ts';
import { VISITORS } from './rounds.ts';

/** One tick is well inside both a URL's 50 minutes and stored bytes' hour, and two are well past them. */
const TICK_MS = 40 * MINUTE;
const EVENTS = ['file.uploaded', 'file.deleted', 'upload.failed', 'intake.completed'];
const CONTENTS = {
  first: Buffer.alloc(FILE_SIZE, 'first '),
  second: Buffer.alloc(FILE_SIZE, 'second '),
  malware: eicar(),
  program: programs.elf.subarray(0, FILE_SIZE),
  short: Buffer.from('short'),
};

/** The real server, driven and observed in the model's terms. */
export class Subject {
  readonly stowage = new Stowage({ movableClock: true, env: { STOWAGE_UPLOAD_TTL_SECONDS: '3000' } });
  readonly #receiver = new WebhookReceiver();
  readonly #sessions = new Map<
    string,
    { uploadId: string; uploadUrl: string; fileId: string; url?: string }
  >();
  #api!: Client;
  #visitors: Visitor[] = [];

  async start() {
    const { stowage } = this;
    await Promise.all([stowage.start(), this.#receiver.start()]);
    // A run takes less than a day, and must stay within one month's quota.
    if (new Date(stowage.now() + DAY).getUTCDate() === 1) await stowage.advanceClock(DAY);
    const owner = await newOwner(stowage);
    this.#api = owner.client;
    await stowage.arrange([
      ...['limits', 'set', '--workspace', owner.workspaceId],
      ...['--pending-sessions', `${LIMITS.pending}`, '--storage-bytes', `${LIMITS.files * FILE_SIZE}`],
      ...['--monthly-uploads', `${LIMITS.uploads}`, '--monthly-attempts', `${LIMITS.attempts}`],
    ]);
    expect((await owner.post('/webhooks', { url: this.#receiver.url, events: EVENTS })).status).toBe(201);
    const intake = await activeIntake(owner);
    this.#visitors = await times(VISITORS, () => intake.visitor());
  }

  async dispose() {
    await this.stowage.dispose();
    await this.#receiver.stop();
  }

  passTime() {
    return this.stowage.advanceClock(TICK_MS);
  }

  /** Gives `ok` or the error's code. */
  async make(call: Call): Promise<string> {
    const { status, body } = await this.#send(call);
    if (status >= 300) return body.error;
    if (call.kind === 'create') this.#sessions.set(call.name, body);
    return 'ok';
  }

  #send(call: Call) {
    const api = this.#api;
    if (call.kind === 'finalize') return this.#visitors[call.visitor].post('/finalize');
    if (call.kind === 'create') {
      return call.visitor === undefined
        ? api.createSession({ size: FILE_SIZE })
        : this.#visitors[call.visitor].createSession('a.txt', { size: FILE_SIZE });
    }
    const { uploadId, uploadUrl, fileId } = this.#sessions.get(call.name) ?? expect.unreachable();
    if (call.kind === 'put') return api.put(uploadUrl, CONTENTS[call.content]);
    if (call.kind === 'complete') return api.complete(uploadId);
    return api.delete(call.kind === 'cancel' ? `/uploads/session/${uploadId}` : `/files/${fileId}`);
  }

  /** Waits for the worker, then gives what the model's `visible` does. */
  async observe() {
    const sessions = [...this.#sessions].map(async ([name, made]) => {
      let { session, file } = (await this.#api.get(`/uploads/session/${made.uploadId}`)).body;
      if (session.status === 'PROCESSING') ({ session, file } = await this.#api.settled(made.uploadId));
      // The URL is kept, to show that a deleted file's serves nothing.
      made.url = file?.url ?? made.url;
      const download = made.url === undefined ? undefined : await send(made.url);
      const served = Object.entries(CONTENTS).find(([, bytes]) => download?.bytes.equals(bytes))?.[0];
      return [name, { status: session.status, failure: session.failureReason?.split(':')[0], served }];
    });
    return {
      sessions: Object.fromEntries(await Promise.all(sessions)),
      usage: await this.#sums('usage_days', 'attempts', 'uploads', 'bytes'),
      storage: await this.#sums('storage_totals', 'files', 'bytes'),
    };
  }

  async #sums(table: string, ...columns: string[]) {
    const [row] = await this.stowage.sql(
      `select ${columns.map((name) => `sum(${name}) as ${name}`)} from ${table}`,
    );
    return Object.fromEntries(columns.map((name) => [name, Number(row[name])]));
  }

  /** One line for each distinct event received, as the model's `eventsOf` gives. */
  events() {
    const nameOf = ({ fileId }) => [...this.#sessions].find(([, made]) => made.fileId === fileId)?.[0];
    return EVENTS.flatMap((type) =>
      this.#receiver.events(type).map(({ data }) => `${type} ${(data.files ?? [data]).map(nameOf).sort()}`),
    ).sort();
  }
}
