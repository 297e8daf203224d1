import { StowageError } from '../../../sdk/src/error.ts';
import { jsonOf, type Reply, readReply } from '../../../sdk/src/reply.ts';
import type {
  IntakeMetadata,
  StartedSubmission,
  TokenFault,
  VisitorSubmission,
} from '../../../src/contract/intakes/visitor.ts';
import type { EntryLink, LinkRefusal } from './entry-link.ts';
import type { SavedPlace } from './saved-place.ts';

/** A phone that changes network can leave a request hanging for minutes. */
const TIMEOUT_MS = 30_000;

/** Its calls reject with a StowageError, so the SDK knows what to try again. */
export class IntakeApi {
  #starting: Promise<void> | undefined;

  constructor(
    private readonly slug: string,
    private readonly place: SavedPlace,
    readonly link?: EntryLink,
  ) {}

  async call<T>(method: string, path: string, body?: object): Promise<T> {
    return jsonOf<T>(await this.#send(method, path, this.place.current.token, body));
  }

  /** Gives nothing for a link that is not known. */
  async readIntake(): Promise<IntakeMetadata | undefined> {
    const reply = await this.#send('GET', '');
    return reply.status === 404 ? undefined : jsonOf(reply);
  }

  /** The token's submission, or why it cannot be had. */
  async readSubmission(token: string): Promise<VisitorSubmission | TokenFault | 'closed'> {
    const reply = await this.#send('GET', '/submission', token);
    if (reply.status === 404 || reply.status === 410) return 'closed';
    // A 401 without a reason is a proxy's, and says nothing about the token.
    const refusal = reply.status === 401 ? jsonOf<{ reason?: TokenFault }>({ ...reply, status: 200 }) : {};
    return refusal.reason ?? jsonOf<VisitorSubmission>(reply);
  }

  /** The call carries the old token, so that a visitor who meets a new gate keeps their files. */
  async passGate(path: string, body: object): Promise<void> {
    const { submissionToken } = await this.call<StartedSubmission>('POST', path, body);
    this.place.save({ token: submissionToken, code: undefined, sent: undefined });
  }

  /** Saves the link's token, or says why there is none. */
  async openLink({ path, token }: EntryLink): Promise<LinkRefusal | undefined> {
    const reply = await this.#send('POST', path, undefined, { token, unattended: true });
    if (reply.status === 404 || reply.status === 410) return { reason: 'closed' };
    if (reply.status === 400) return { reason: 'unknown' };
    const refusal = reply.status === 401 ? jsonOf<LinkRefusal>({ ...reply, status: 200 }) : undefined;
    if (refusal?.reason) return refusal;
    this.place.save({ token: jsonOf<StartedSubmission>(reply).submissionToken });
    return undefined;
  }

  reportOpened({ path, token }: EntryLink): void {
    this.#send('POST', path, undefined, { token }).catch(() => undefined);
  }

  hasSubmission(): boolean {
    return this.place.current.token !== undefined;
  }

  /** Without a gate the submission starts with the first file, so that a mere look at the page stores nothing. */
  async ensureSubmission(): Promise<void> {
    if (this.hasSubmission()) return;
    this.#starting ??= this.#start().finally(() => {
      this.#starting = undefined;
    });
    await this.#starting;
  }

  async #start(): Promise<void> {
    const { path = '/submissions', token } = this.link ?? {};
    const { submissionToken } = await this.call<StartedSubmission>('POST', path, { token });
    // Another tab may have started one meanwhile, and all files must go to the same.
    if (!this.hasSubmission()) this.place.save({ token: submissionToken, sent: undefined });
  }

  #send(method: string, path: string, token?: string, body?: object): Promise<Reply> {
    return fetch(`/api/v1/intake/${this.slug}${path}`, {
      method,
      headers: {
        ...(body && { 'Content-Type': 'application/json' }),
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: body && JSON.stringify(body),
      cache: 'no-store',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    })
      .then(readReply)
      .catch((cause: unknown) => {
        throw new StowageError('NETWORK_ERROR', 'The server could not be reached.', { cause });
      });
  }
}
