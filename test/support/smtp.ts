import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer, type SMTPServerOptions } from 'smtp-server';
import { afterAll, beforeAll, expect } from 'vitest';
import { freePort } from './services/free-port.ts';

export interface ReceivedMail {
  /** The envelope's recipients. */
  to: string[];
  from: string;
  subject: string;
  text: string;
  html: string;
  /** The URLs in the text. */
  links: string[];
  raw: string;
}

/** A real SMTP server on loopback that keeps what it is sent. */
export class Smtp {
  port = 0;
  readonly mails: ReceivedMail[] = [];
  /** Recipients that get a 550. */
  readonly refused = new Set<string>();
  #server: SMTPServer | undefined;
  #mayReply = Promise.resolve();

  /** By default it has neither TLS nor passwords. */
  constructor(readonly options: SMTPServerOptions = {}) {}

  /** The settings that send a server's mail here. */
  get env() {
    return { STOWAGE_SMTP_URL: `smtp://127.0.0.1:${this.port}`, STOWAGE_MAIL_FROM: 'stowage@example.com' };
  }

  /** Starts, or starts again on the same port. */
  async start() {
    this.port ||= await freePort();
    this.#server = new SMTPServer({
      disabledCommands: ['STARTTLS', 'AUTH'],
      disableReverseLookup: true,
      closeTimeout: 100,
      ...this.options,
      onRcptTo: ({ address }, _session, done) =>
        done(
          this.refused.has(address)
            ? Object.assign(new Error('No such mailbox'), { responseCode: 550 })
            : undefined,
        ),
      onData: (stream, { envelope }, done) => {
        const to = envelope.rcptTo.map(({ address }) => address);
        buffer(stream)
          .then((raw) => this.#keep(to, raw))
          .then(() => this.#mayReply)
          .then(() => done(), done);
      },
    });
    // A sender that is killed resets its connection.
    this.#server.on('error', () => {});
    await once(this.#server.listen(this.port, '127.0.0.1'), 'listening');
    return this;
  }

  async stop() {
    const server = this.#server;
    this.#server = undefined;
    if (server) await new Promise<void>((resolve) => server.close(resolve));
  }

  /** Keeps each mail without telling its sender, until the function that it gives is called. */
  withholdReplies() {
    let release = () => {};
    this.#mayReply = new Promise((resolve) => {
      release = resolve;
    });
    return release;
  }

  mailsTo(address: string) {
    return this.mails.filter(({ to }) => to.includes(address));
  }

  /** Waits for the address's nth mail. */
  async mailTo(address: string, nth = 1) {
    await expect.poll(() => this.mailsTo(address).length).toBeGreaterThanOrEqual(nth);
    return this.mailsTo(address)[nth - 1];
  }

  async #keep(to: string[], raw: Buffer) {
    const { from, subject = '', text = '', html = '' } = await PostalMime.parse(raw);
    const links = text.match(/https?:\/\/\S+/g) ?? [];
    this.mails.push({ to, from: from?.address ?? '', subject, text, html, links, raw: raw.toString() });
  }
}

/** Call it before `useStowage({ env: () => smtp.env })`. */
export function useSmtp() {
  const smtp = new Smtp();
  beforeAll(async () => {
    await smtp.start();
  });
  afterAll(() => smtp.stop());
  return smtp;
}
