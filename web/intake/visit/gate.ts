import { CODE_MINUTES } from '../../../src/contract/intakes/rules.ts';
import { statusOf } from './explanations.ts';
import type { IntakeApi } from './intake-api.ts';
import type { SavedPlace } from './saved-place.ts';
import type { GateActions, SentCode } from './visit-state.ts';

export class Gate implements GateActions {
  #hasPassed = false;

  constructor(
    private readonly api: IntakeApi,
    private readonly place: SavedPlace,
    private readonly refresh: () => Promise<void>,
  ) {}

  lastCode(): SentCode | undefined {
    const { code } = this.place.current;
    return code && Date.now() - code.sentAt < CODE_MINUTES * 60_000 ? code : undefined;
  }

  async requestCode(email: string): Promise<SentCode> {
    await this.#noticingChanges(this.api.call('POST', '/request-email-otp', { email }));
    const code = { email, sentAt: Date.now() };
    this.place.save({ code });
    return code;
  }

  enterPassword(password: string): Promise<void> {
    const { path = '/verify-password', token } = this.api.link ?? {};
    return this.#pass(path, { password, token });
  }

  enterCode(email: string, code: string): Promise<void> {
    return this.#pass('/verify-email-otp', { email, code });
  }

  async #pass(path: string, body: object): Promise<void> {
    // A code works once, so if only the refresh failed last time, only that is repeated.
    if (!this.#hasPassed) await this.#noticingChanges(this.api.passGate(path, body));
    this.#hasPassed = true;
    await this.refresh();
    this.#hasPassed = false;
  }

  /** The owner may have closed the intake, or changed its gate, while it was on show. */
  async #noticingChanges(call: Promise<unknown>): Promise<void> {
    try {
      await call;
    } catch (error) {
      // A 401 is for the password, unless a link came with it, which may have been revoked.
      const unchanged = this.api.link ? [0, 429] : [0, 401, 429];
      if (!unchanged.includes(statusOf(error))) await this.refresh();
      throw error;
    }
  }
}
