import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../src/config/settings.ts';
import { createMailer } from '../../src/platform/mailer/index.ts';
import { makeCertificate } from '../support/certificates.ts';
import { newAddress, newOwner } from '../support/dashboard.ts';
import { doctorSays } from '../support/doctor.ts';
import { hasPrograms } from '../support/services/programs.ts';
import { Smtp } from '../support/smtp.ts';
import { scratchDirectory } from '../support/stack.ts';
import { startStowage } from '../support/stowage.ts';

const PASSWORD = 'p@ss/w:rd #1';

describe.skipIf(!hasPrograms('openssl'))('with a private certificate', () => {
  let folder: string;
  let trusted: ReturnType<typeof makeCertificate>;
  beforeAll(() => {
    folder = scratchDirectory();
    trusted = makeCertificate(folder, 'trusted');
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  /** A relay that wants a password, and notes how each one reached it. */
  async function startRelay(options = {}) {
    const signIns: string[] = [];
    const smtp = await new Smtp({
      key: trusted.key,
      cert: trusted.cert,
      disabledCommands: [],
      allowInsecureAuth: true,
      onAuth({ username, password }, { secure }, done) {
        signIns.push(secure ? 'TLS' : 'clear');
        done(password === PASSWORD ? null : new Error('Account 123456789012 is suspended'), {
          user: username,
        });
      },
      ...options,
    }).start();
    onTestFinished(() => smtp.stop());
    const url = (scheme, query = '', password = PASSWORD) =>
      `${scheme}://mailer:${encodeURIComponent(password)}@127.0.0.1:${smtp.port}${query}`;
    return { smtp, signIns, url };
  }

  const startWith = (url) =>
    startStowage({ env: { STOWAGE_SMTP_URL: url, NODE_EXTRA_CA_CERTS: trusted.certPath } });
  const invite = async (stowage, email = newAddress()) =>
    (await (await newOwner(stowage)).post('/invitations', { email, role: 'member' })).body.mail;
  const mailerFor = (url) => createMailer(readSettings({ STOWAGE_SMTP_URL: url }), pino({ level: 'silent' }));
  const mail = { to: 'a@example.com', subject: 'Hello', text: 'Hello', html: 'Hello' };

  test.each([
    ['smtp', '?requireTLS=true', {}],
    ['smtps', '', { secure: true }],
  ])('mail goes by %s%s, with the password under TLS', async (scheme, query, options) => {
    const { smtp, signIns, url } = await startRelay(options);
    const stowage = await startWith(url(scheme, query));
    expect(await invite(stowage, 'new@example.com')).toEqual({ status: 'sent', error: null });
    expect(smtp.mailsTo('new@example.com')).toHaveLength(1);
    expect(await doctorSays(stowage, 'mail')).toMatch(/^ok: /);
    expect(signIns).toEqual(['TLS', 'TLS']);
    expect(stowage.stderr).not.toContain('in clear');
  });

  test('a relay without STARTTLS still gets mail, but doctor fails and the log warns', async () => {
    const { signIns, url } = await startRelay({ disabledCommands: ['STARTTLS'] });
    await expect(mailerFor(url('smtp', '?requireTLS=true')).send(mail)).rejects.toThrow(
      /encrypted connection/,
    );
    await expect(mailerFor(url('smtp', '?ignoreTLS=true')).check()).rejects.toThrow(/in clear/);
    const stowage = await startWith(url('smtp'));
    expect(await doctorSays(stowage, 'mail')).toMatch(/^failed: .*no STARTTLS.*in clear/);
    expect(signIns).toEqual([]);
    expect(await invite(stowage)).toMatchObject({ status: 'sent' });
    expect(stowage.stderr).toMatch(/"warn".*in clear.*requireTLS=true/);
  });

  test('a relay that is not trusted gets no password, unless the URL says so', async () => {
    const { signIns, url } = await startRelay();
    await expect(mailerFor(url('smtp', '?requireTLS=true')).check()).rejects.toThrow(
      /self.signed.*deployment/,
    );
    await expect(mailerFor(url('smtp')).send(mail)).rejects.toThrow(/^The mail server/);
    expect(signIns).toEqual([]);
    await mailerFor(url('smtp', '?requireTLS=true&tls.rejectUnauthorized=false')).send(mail);
    expect(signIns).toEqual(['TLS']);
  });

  test("a relay's own words reach the operator, and not a member", async () => {
    const { key, cert, certPath } = makeCertificate(folder, 'named', 'DNS:relay.example.com');
    const { url } = await startRelay({ key, cert });
    const STOWAGE_SMTP_URL = url('smtp', '?requireTLS=true&tls.servername=relay.example.com', 'wrong');
    const stowage = await startStowage({ env: { STOWAGE_SMTP_URL, NODE_EXTRA_CA_CERTS: certPath } });
    expect(await invite(stowage)).toEqual({
      status: 'failed',
      error: 'The mail server did not accept the user name and password (535).',
    });
    await expect.poll(() => stowage.stderr).toContain('123456789012');
    expect(await doctorSays(stowage, 'mail')).toMatch(/^failed: .*123456789012/);
  });

  test('a webhook reaches an HTTPS receiver that is trusted, and no other', async () => {
    const stowage = await startStowage({ env: { NODE_EXTRA_CA_CERTS: trusted.certPath } });
    const owner = await newOwner(stowage);
    async function register({ key, cert }) {
      const events: string[] = [];
      const server = createServer({ key, cert }, async (request, response) => {
        events.push(JSON.parse(await text(request)).type);
        response.end();
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => void server.close().closeAllConnections());
      const url = `https://127.0.0.1:${server.address().port}/hook`;
      const { webhook } = await stowage.json([
        'webhooks',
        'create',
        '--workspace',
        owner.workspaceId,
        '--url',
        url,
      ]);
      const deliveries = `/webhooks/${webhook.id}/deliveries`;
      async function history() {
        const [latest] = (await owner.get(deliveries)).body.items;
        return JSON.stringify((await owner.get(`${deliveries}/${latest.id}`)).body);
      }
      return { events, history };
    }
    const [good, bad] = [await register(trusted), await register(makeCertificate(folder, 'stranger'))];
    await owner.client.upload();
    await expect.poll(() => good.events).toContain('file.uploaded');
    await expect.poll(bad.history).toMatch(/certificate/);
    expect(bad.events).toEqual([]);
  });
});
