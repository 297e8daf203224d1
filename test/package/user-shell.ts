// A person at a terminal with a home of their own, who is never root.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { freePort } from '../support/services/free-port.ts';
import { type Env, scratchDirectory } from '../support/stack.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;

interface Options {
  cwd: string;
  /** The `node` that comes first on PATH. */
  node?: string;
  env?: Env;
}

const npmSetting = (name: string) =>
  execFileSync('npm', ['config', 'get', name], { encoding: 'utf8' }).trim();

/** Copies the checkout's own files, without node_modules or dist. */
export function copyCheckout(target: string) {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  for (const file of execFileSync('git', listing, { cwd: ROOT, encoding: 'utf8' }).split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(target, file));
  }
}

export class UserShell {
  readonly home = scratchDirectory();
  readonly clone = join(this.home, 'stowage');
  readonly #env: Env = { npm_config_prefer_offline: 'true', npm_config_update_notifier: 'false' };

  constructor() {
    copyCheckout(this.clone);
    if (!isRoot) return;
    // Root's npm cache is closed to others, so the user gets a copy.
    const cache = join(npmSetting('cache'), '_cacache');
    mkdirSync(join(this.home, '.npm'));
    if (existsSync(cache)) execFileSync('cp', ['-R', cache, join(this.home, '.npm')]);
    execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, this.home]);
    Object.assign(this.#env, {
      HOME: this.home,
      npm_config_cache: join(this.home, '.npm'),
      npm_config_registry: npmSetting('registry'),
    });
  }

  #spawn(script: string, { cwd, node = process.execPath, env }: Options) {
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(npm_|STOWAGE_|AWS_|VITEST|XDG_|GIT_|NODE_ENV|INIT_CWD)/i.test(name),
    );
    const path = (process.env.PATH ?? '')
      .split(delimiter)
      .filter((entry) => !entry.includes('node_modules') && !(isRoot && entry.startsWith('/root')));
    const child = spawn('bash', ['-ec', script], {
      cwd,
      env: {
        ...Object.fromEntries(inherited),
        ...this.#env,
        PATH: [dirname(node), ...path].join(delimiter),
        ...env,
      },
      stdio: ['ignore', 'pipe', 'pipe'],
      // A process group of its own, as a terminal gives each command.
      detached: true,
      ...(isRoot && { uid: NOBODY, gid: NOBODY }),
    });
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => (printed[name] += text));
    let isClosed = false;
    // The pipes close only when every process that holds them has ended, so an orphan shows as a wait.
    const closed = once(child, 'close').then(([code]) => {
      isClosed = true;
      return code as number | null;
    });
    const pid = child.pid as number;
    onTestFinished(async () => {
      if (!isClosed) process.kill(-pid, 'SIGKILL');
      await closed;
    });
    return { child, pid, printed, closed };
  }

  /** Runs a script that must succeed. */
  async run(script: string, options: Options) {
    const { printed, closed } = this.#spawn(script, options);
    const code = await closed;
    if (code !== 0) throw new Error(`"${script}" ended with ${code}:\n${printed.stdout}\n${printed.stderr}`);
    return printed;
  }

  /** Runs a command that starts a server, and waits for the start-up message. */
  async serve(command: string, options: Options) {
    const port = await freePort();
    const env = { STOWAGE_PORT: String(port), STOWAGE_MIN_FREE_BYTES: '1048576', ...options.env };
    const server = this.#spawn(`exec ${command}`, { ...options, env });
    const { printed } = server;
    await new Promise<void>((resolve, reject) => {
      server.closed.then((code) => reject(new Error(`"${command}" ended with ${code}:\n${printed.stderr}`)));
      server.child.stdout.on('data', () => {
        if (printed.stdout.includes('is running at') && printed.stdout.endsWith('\n\n')) resolve();
      });
    });
    return { ...server, url: `http://localhost:${port}` };
  }

  remove() {
    rmSync(this.home, { recursive: true, force: true, maxRetries: 3 });
  }
}
