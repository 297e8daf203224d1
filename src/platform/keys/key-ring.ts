import { UnavailableError } from '../failures.ts';
import { seal, unseal } from '../signing/sealed-text.ts';
import { isSameSecret, Signer } from '../signing/signer.ts';
import { keyId, type RingState } from './ring-state.ts';

/** What a process was given, by its settings or its data directory. */
export interface HeldSecrets {
  newest: string | undefined;
  older: string | undefined;
}

/** Signs and seals with the current secret, and accepts what any secret in use has made. */
export class KeyRing {
  readonly #readSecrets: () => HeldSecrets;
  /** By secret, so that a secret's keys are derived once. */
  #held = new Map<string, Signer>();
  #newest: Signer | undefined;
  #current: Signer | undefined;
  #accepted: Signer[] = [];
  #state: RingState;

  constructor(state: RingState, readSecrets: () => HeldSecrets) {
    this.#readSecrets = readSecrets;
    this.#state = state;
    this.#load(state);
  }

  #load(state: RingState): void {
    const { newest, older } = this.#readSecrets();
    const secrets = [newest, older].filter((secret) => secret !== undefined);
    this.#held = new Map(secrets.map((secret) => [secret, this.#held.get(secret) ?? new Signer(secret)]));
    this.#newest = newest === undefined ? undefined : this.#held.get(newest);
    this.#state = state;
    this.#current = this.#find(state.current);
    // The next one too: another process may hear of the rotation, and sign with it, before this one does.
    const inUse = new Set([this.#current, this.#find(state.previous), this.next]);
    this.#accepted = [...inUse].filter((signer) => signer !== undefined);
  }

  #find(fingerprint: string | undefined): Signer | undefined {
    return [...this.#held.values()].find((signer) => signer.fingerprint === fingerprint);
  }

  /** Follows a rotation or a retirement. */
  update(state: RingState): void {
    if (JSON.stringify(state) !== JSON.stringify(this.#state)) this.#load(state);
  }

  get state(): RingState {
    return this.#state;
  }

  holds(fingerprint: string | undefined): boolean {
    return this.#find(fingerprint) !== undefined;
  }

  get current(): Signer {
    if (this.#current) return this.#current;
    throw new UnavailableError('The secret was rotated, and this process has not been given the new one.');
  }

  /** A new secret that this process holds, and that no rotation has adopted yet. */
  get next(): Signer | undefined {
    const { current, previous, retired } = this.#state;
    const isKnown = [current, previous, ...retired].includes(this.#newest?.fingerprint);
    return isKnown ? undefined : this.#newest;
  }

  /** The current one first. */
  get accepted(): readonly Signer[] {
    return this.#accepted;
  }

  sign(purpose: string, message: string): string {
    return this.current.sign(purpose, message);
  }

  verify(purpose: string, message: string, signature: string): boolean {
    return this.#accepted.some((signer) => signer.verify(purpose, message, signature));
  }

  /** As `verify`, for a code or token that is derived from a signature. */
  recognises(given: string, derive: (signer: Signer) => string): boolean {
    return this.#accepted.some((signer) => isSameSecret(derive(signer), given));
  }

  /** How all that the current secret seals begins. */
  get sealedPrefix(): string {
    return `${keyId(this.current.fingerprint)}:`;
  }

  /** List the column that holds the result in its feature's `sealedColumns`, or a rotation will leave it behind. */
  seal(purpose: string, owner: string, text: string): string {
    return this.sealedPrefix + seal(this.current.key(purpose), owner, text);
  }

  /** Text that the first release sealed names no key, so each is tried. */
  unseal(purpose: string, owner: string, sealed: string): string {
    const colon = sealed.indexOf(':');
    const [id, text] = [sealed.slice(0, Math.max(colon, 0)), sealed.slice(colon + 1)];
    const named = (): Signer[] =>
      [...this.#held.values()].filter(({ fingerprint }) => fingerprint.startsWith(id));
    // A rotation may have generated that secret a moment ago.
    if (named().length === 0) this.#load(this.#state);
    let cause: unknown;
    for (const signer of named()) {
      try {
        return unseal(signer.key(purpose), owner, text);
      } catch (error) {
        cause = error;
      }
    }
    throw new Error(`No secret of this process opens the sealed ${purpose} of ${owner}.`, { cause });
  }
}
