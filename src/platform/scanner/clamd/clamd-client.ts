import { setMaxListeners } from 'node:events';
import type { ClamdAddress } from '../../../config/setting-readers.ts';
import { UnavailableError } from '../../failures.ts';
import { printableName } from '../builtin/rules.ts';
import { askClamd, type ClamdTimeouts, type Exchange, NoReplyError } from './connection.ts';

export type StreamResult =
  | { kind: 'ok' }
  | { kind: 'found'; signature: string }
  /** `setting` is the line of clamd.conf that stopped it. */
  | { kind: 'limit'; setting: string };

/** clamd hangs up as it refuses a long stream, and on a network the reset may overtake the reply. */
const STREAM_ATTEMPTS = 3;

function readResult(reply: string): StreamResult {
  if (reply === 'stream: OK') return { kind: 'ok' };
  if (reply.includes('INSTREAM size limit exceeded')) return { kind: 'limit', setting: 'StreamMaxLength' };
  const signature = /^stream: (.+) FOUND$/.exec(reply)?.[1];
  if (signature) {
    const limit = /^Heuristics?\.Limits\.Exceeded(?:\.(\w+))?/.exec(signature);
    if (limit) return { kind: 'limit', setting: limit[1] ?? 'MaxFileSize or MaxScanSize' };
    return { kind: 'found', signature: printableName(signature.replace(/\.UNOFFICIAL$/, '')) };
  }
  // Trouble with clamd's own memory or disk, or something else on its port, is no fault of the file.
  const isAboutFile = reply.endsWith('ERROR') && !/memory|temporary|writ/i.test(reply);
  throw new (isAboutFile ? Error : UnavailableError)(`clamd answered "${printableName(reply)}"`);
}

/** clamd's three commands that we use. */
export class ClamdClient {
  readonly #address: ClamdAddress;
  readonly #timeouts: ClamdTimeouts;
  readonly #closing = new AbortController();

  constructor(address: ClamdAddress, timeouts: ClamdTimeouts) {
    this.#address = address;
    this.#timeouts = timeouts;
    setMaxListeners(0, this.#closing.signal);
  }

  async ping(): Promise<void> {
    const reply = await this.#ask('PING');
    if (reply !== 'PONG') throw new NoReplyError(this.#address, `PING got "${printableName(reply)}"`);
  }

  version(): Promise<string> {
    return this.#ask('VERSION');
  }

  async scanStream(open: () => Exchange['chunks']): Promise<StreamResult> {
    for (let attempt = 1; ; attempt++) {
      try {
        return readResult(await this.#ask('INSTREAM', open()));
      } catch (error) {
        if (!(error instanceof NoReplyError)) throw error;
        // If clamd is down this throws, and the file waits. If it is up, the trouble is with this stream.
        await this.ping();
        if (error.isTimeout || attempt === STREAM_ATTEMPTS) throw new Error(error.message);
      }
    }
  }

  close(): void {
    this.#closing.abort();
  }

  #ask(command: Exchange['command'], chunks?: Exchange['chunks']): Promise<string> {
    return askClamd(this.#address, {
      command,
      chunks,
      timeouts: this.#timeouts,
      signal: this.#closing.signal,
    });
  }
}
