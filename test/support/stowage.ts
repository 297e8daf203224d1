import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { Client } from './client.ts';
import { environmentWith, runStowage, runWarm } from './command.ts';
import { forgetDocument } from './openapi.ts';
import { freePort } from './services/free-port.ts';
import {
  type Env,
  encryptionSettings,
  filesUnder,
  querySql,
  scratchDirectory,
  stackSettings,
  storedBlobs,
} from './stack.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export interface StowageOptions {
  /** Settings on top of the stack's. A function gets the port. */
  env?: Env | ((port: number) => Env | Promise<Env>);
  /** After `serve`. */
  args?: string[];
  /** Allows `advanceClock`. */
  movableClock?: boolean;
  /** A program and its arguments to run Node under, such as a tracer. */
  wrapper?: string[];
  /** The folder of another built commit, to run in place of this one. */
  checkout?: string;
}

/** A real server process with a data directory, database and bucket of its own. */
export class Stowage {
  /** Where this process listens, whatever its public URL. */
  url = '';
  port = 0;
  dataDir = '';
  /** A directory for the test's own files, removed with the server. */
  scratch = '';
  env: Env = {};
  stdout = '';
  stderr = '';
  /** A client for the key that the first start printed, in local mode. */
  first!: Client;
  #child: ChildProcess | undefined;
  #clockOffset = 0;
  #ranOtherBuild = false;

  constructor(readonly options: StowageOptions = {}) {}

  get pid() {
    return this.#child?.pid as number;
  }

  get #bin() {
    return join(this.options.checkout ?? ROOT, 'dist/stowage.cjs');
  }

  /** Chooses the settings without starting the server. */
  async prepare() {
    const { env } = this.options;
    this.port = await freePort();
    this.url = `http://localhost:${this.port}`;
    this.scratch = scratchDirectory();
    const given = typeof env === 'function' ? await env(this.port) : env;
    const stack = given?.STOWAGE_DATABASE_URL ? {} : await stackSettings();
    const own = { STOWAGE_DATA_DIR: join(this.scratch, 'data'), STOWAGE_MIN_FREE_BYTES: '1048576' };
    this.env = { ...stack, ...encryptionSettings(), ...own, ...given, STOWAGE_PORT: String(this.port) };
    this.dataDir = this.env.STOWAGE_DATA_DIR as string;
    return this;
  }

  /** Starts, or starts again, with any changed settings, and waits for the start-up message. */
  async start(changed: Env = {}) {
    if (this.port === 0) await this.prepare();
    Object.assign(this.env, changed);
    const { movableClock, args = [], wrapper = [], checkout = ROOT } = this.options;
    if (checkout !== ROOT) {
      this.#ranOtherBuild = true;
      forgetDocument();
    }
    const script = movableClock ? join(checkout, 'test/support/clocked-stowage.mjs') : this.#bin;
    const [program, ...rest] = [...wrapper, process.execPath, script, 'serve', ...args];
    const env = environmentWith({ ...this.env, TEST_CLOCK_OFFSET_MS: String(this.#clockOffset) });
    const child = spawn(program, rest, {
      env,
      stdio: ['ignore', 'pipe', 'pipe', movableClock ? 'ipc' : 'ignore'],
    });
    this.#child = child;
    this.stdout = '';
    child.stderr?.setEncoding('utf8').on('data', (text) => {
      this.stderr += text;
    });
    await new Promise<void>((resolve, reject) => {
      child.once('close', (code) => reject(new Error(`stowage serve ended with ${code}:\n${this.stderr}`)));
      child.stdout?.setEncoding('utf8').on('data', (text) => {
        this.stdout += text;
        if (this.stdout.includes('is running at') && this.stdout.endsWith('\n\n')) resolve();
      });
    });
    const [, workspaceId, projectId, apiKey] =
      /Workspace +(\S+)\s+Project +(\S+)\s+API key +(\S+)/.exec(this.stdout) ?? [];
    if (apiKey) this.first = new Client(this.url, { workspaceId, projectId, apiKey });
    return this;
  }

  /** Resolves to the exit code. */
  async stop(signal: NodeJS.Signals = 'SIGTERM') {
    const child = this.#child;
    if (!child || child.exitCode !== null || child.signalCode !== null) return child?.exitCode;
    const closed = once(child, 'close');
    child.kill(signal);
    return (await closed)[0] as number | null;
  }

  kill() {
    return this.stop('SIGKILL');
  }

  async dispose() {
    await this.kill();
    if (this.#ranOtherBuild) forgetDocument();
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  /** The server's own idea of the time. */
  now() {
    return Date.now() + this.#clockOffset;
  }

  /** Schedules that come due run within a second; wait for their effect. */
  async advanceClock(milliseconds: number) {
    this.#clockOffset += milliseconds;
    const moved = once(this.#child as ChildProcess, 'message');
    this.#child?.send(this.#clockOffset);
    await moved;
  }

  /** The JSON lines logged so far. */
  logs() {
    const lines = this.stderr.split('\n').slice(0, -1);
    return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
  }

  run(args: string[], { input = '', env = {} as Env } = {}) {
    return runStowage(args, { ...this.env, ...env }, { input, bin: this.#bin });
  }

  /** Runs a command with `--json`, which must succeed. */
  async json(args: string[], input = '') {
    const { code, stdout, stderr } = await this.run([...args, '--json'], { input });
    if (code !== 0) throw new Error(`stowage ${args.join(' ')} ended with ${code}:\n${stderr}`);
    return JSON.parse(stdout);
  }

  /** As `json`, at a tenth of the cost, for a command that only prepares what a test is about. */
  async arrange(args: string[], input = '') {
    // Node reads its own variables once, as it starts.
    const needsOwnProcess = Object.keys(this.env).some((name) => !/^(STOWAGE|AWS)_/.test(name));
    if (needsOwnProcess || this.options.checkout) return this.json(args, input);
    return JSON.parse(await runWarm([...args, '--json'], this.env, input));
  }

  /** A new workspace. `limits` are flags of `limits set`, such as `{ 'monthly-uploads': 3 }`. */
  async workspace({ plan = 'unlimited', limits = {} as Record<string, string | number> } = {}) {
    const made = await this.arrange(['init', '--plan', plan]);
    const flags = Object.entries(limits).flatMap(([name, value]) => [`--${name}`, String(value)]);
    if (flags.length > 0) await this.arrange(['limits', 'set', '--workspace', made.workspaceId, ...flags]);
    return new Client(this.url, made);
  }

  /** Another key in a client's workspace, made with the given flags of `keys create`. */
  async key({ workspaceId, projectId }: Client, ...flags: string[]) {
    const { key } = await this.arrange(['keys', 'create', '--workspace', workspaceId, ...flags]);
    return new Client(this.url, { workspaceId, projectId, apiKey: key });
  }

  blobs() {
    return storedBlobs(this.env);
  }

  temporaryFiles() {
    return filesUnder(join(this.dataDir, 'tmp'));
  }

  sql(statement: string) {
    return querySql(this.env, statement);
  }
}

/** One server for all the tests of a file or a `describe`. */
export function useStowage(options?: StowageOptions) {
  const stowage = new Stowage(options);
  beforeAll(async () => {
    await stowage.start();
  });
  afterAll(() => stowage.dispose());
  return stowage;
}

/** A server for the current test alone. */
export async function startStowage(options?: StowageOptions) {
  const stowage = new Stowage(options);
  onTestFinished(() => stowage.dispose());
  return stowage.start();
}
