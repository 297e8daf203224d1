import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../test/support/services/free-port.ts';

export function scratchDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'stowage-bench-'));
  process.on('exit', () => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }));
  return directory;
}

/** The built server with default settings, its log going to a file as under a service manager. */
export class StowageServer {
  readonly directory = scratchDirectory();
  readonly dataDir = join(this.directory, 'data');
  port = 0;
  #child: ChildProcess | undefined;

  constructor(
    readonly settings: Record<string, string> = {},
    readonly role = 'all',
    readonly bin = 'dist/stowage.cjs',
  ) {
    process.prependListener('exit', () => this.#child?.kill('SIGKILL'));
  }

  get pid(): number {
    return this.#child?.pid as number;
  }

  get url(): string {
    return `http://localhost:${this.port}`;
  }

  get #env(): NodeJS.ProcessEnv {
    return {
      PATH: process.env.PATH,
      STOWAGE_DATA_DIR: this.dataDir,
      STOWAGE_PORT: String(this.port),
      ...this.settings,
    };
  }

  /** Resolves to the milliseconds from the start of the process until it is ready. */
  async start(): Promise<number> {
    this.port ||= await freePort();
    const log = openSync(join(this.directory, 'log'), 'a');
    const flags = process.env.BENCH_NODE_FLAGS?.split(' ') ?? [];
    const startedAt = performance.now();
    this.#child = spawn(process.execPath, [...flags, this.bin, 'serve', '--role', this.role], {
      env: this.#env,
      stdio: ['ignore', log, log],
    });
    while (
      !(await fetch(`${this.url}/readyz`).then(
        ({ ok }) => ok,
        () => false,
      ))
    ) {
      if (this.#child.exitCode !== null)
        throw new Error(`The server did not start; see ${this.directory}/log.`);
      await sleep(5);
    }
    return performance.now() - startedAt;
  }

  async stop(): Promise<void> {
    if (this.#child?.kill('SIGTERM')) await once(this.#child, 'exit');
  }

  command(...args: string[]) {
    return this.commandWithInput('', args);
  }

  // biome-ignore lint/suspicious/noExplicitAny: parsed JSON
  commandWithInput(input: string, args: string[]): any {
    return JSON.parse(
      execFileSync(process.execPath, [this.bin, ...args, '--json'], {
        env: this.#env,
        encoding: 'utf8',
        input,
      }),
    );
  }
}
