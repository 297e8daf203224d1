import { type ChildProcess, fork } from 'node:child_process';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { SECOND } from '../../../platform/clock.ts';
import { checkDescriptors } from '../../../platform/descriptors.ts';
import { UnavailableError } from '../../../platform/failures.ts';
import { builtFile } from '../../../platform/package-root.ts';
import { OUT_OF_MEMORY, type Reply, type Request } from '../decoder/protocol.ts';

const START_SECONDS = 30;
const STDERR_KEPT = 2000;

/** The process ended instead of replying. */
export interface Ended {
  outcome: 'timedOut' | 'outOfMemory' | 'crashed';
  stderr: string;
}

/** The server's end of one decoder process. */
export class DecoderProcess {
  readonly #child: ChildProcess;
  readonly #ended: Promise<Ended>;
  #onReply: ((reply: Reply | Ended) => void) | undefined;
  #hasTimedOut = false;
  #stderr = '';

  static async start(environment: NodeJS.ProcessEnv): Promise<DecoderProcess> {
    checkDescriptors();
    const decoder = new DecoderProcess(environment);
    const greeting = await decoder.#reply(START_SECONDS);
    if (!('stderr' in greeting)) return decoder;
    throw new UnavailableError('A decoder of images could not be started.', { cause: greeting.stderr });
  }

  private constructor(environment: NodeJS.ProcessEnv) {
    const child = fork(fileURLToPath(builtFile('server/decoder.js')), {
      // With more arenas, glibc keeps much of what a task has freed.
      env: { ...environment, MALLOC_ARENA_MAX: '2' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.#child = child;
    const note = (text: unknown): void => {
      this.#stderr = `${this.#stderr}${text}`.slice(-STDERR_KEPT);
    };
    child.on('error', note).on('message', (reply: Reply) => this.#onReply?.(reply));
    child.stderr?.on('data', note);
    this.#ended = new Promise((resolve) => {
      child.on('close', () => {
        const byItself = this.#stderr.includes(OUT_OF_MEMORY) ? 'outOfMemory' : 'crashed';
        resolve({ outcome: this.#hasTimedOut ? 'timedOut' : byItself, stderr: this.#stderr });
      });
    });
    void this.#ended.then((ended) => this.#onReply?.(ended));
    // The timer of a request keeps the server alive. An idle decoder ends with it.
    for (const handle of [child, child.channel, child.stderr as Socket | null]) handle?.unref();
  }

  get isAlive(): boolean {
    return this.#child.connected && !this.#child.killed;
  }

  ask(request: Request, seconds: number): Promise<Reply | Ended> {
    if (!this.isAlive) return this.#ended;
    this.#child.send(request);
    return this.#reply(seconds);
  }

  /** Resolves once its memory is free. */
  async kill(): Promise<void> {
    this.#child.ref();
    this.#child.kill('SIGKILL');
    await this.#ended;
  }

  async #reply(seconds: number): Promise<Reply | Ended> {
    const timer = setTimeout(() => {
      this.#hasTimedOut = true;
      void this.kill();
    }, seconds * SECOND);
    const reply = new Promise<Reply | Ended>((resolve) => {
      this.#onReply = resolve;
    });
    return reply.finally(() => clearTimeout(timer));
  }
}
