import { StowageError } from '../../../sdk/src/error.ts';
import { jsonOf, readReply } from '../../../sdk/src/reply.ts';
import type { StartedSubmission } from '../../../src/contract/intakes/visitor.ts';
import type { SavedPlace } from './saved-place.ts';

/** A phone that changes network can leave a request hanging for minutes. */
const TIMEOUT_MS = 30_000;

export class IntakeApi {
  #starting: Promise<void> | undefined;

  constructor(
    private readonly slug: string,
    private readonly place: SavedPlace,
  ) {}

  /** Rejects with a StowageError, so the SDK knows what to try again. */
  async call<T>(method: string, path: string, body?: object): Promise<T> {
    const { token } = this.place.current;
    const reply = await fetch(`/api/v1/intake/${this.slug}${path}`, {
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
    return jsonOf<T>(reply);
  }

  async passGate(path: string, body: object): Promise<void> {
    const { submissionToken } = await this.call<StartedSubmission>('POST', path, body);
    this.place.save({ token: submissionToken, code: undefined });
  }

  /** Without a gate the submission starts with the first file, so that a mere look at the page stores nothing. */
  async ensureSubmission(): Promise<void> {
    if (this.place.current.token) return;
    this.#starting ??= this.passGate('/submissions', {}).finally(() => {
      this.#starting = undefined;
    });
    await this.#starting;
  }
}
