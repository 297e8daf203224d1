// A Windows machine of its own, under Wine, with conda-forge's Node and npm on PATH.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Env, scratchDirectory } from '../support/stack.ts';

/** Wine shows the whole Linux tree as drive Z. */
const onZ = (path: string) => `Z:${path.replaceAll('/', '\\')}`;

export class Windows {
  readonly #folder = scratchDirectory();
  readonly #env: Env;
  #commands = 0;
  readonly driveC = join(this.#folder, 'prefix/drive_c');

  constructor() {
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(npm_|STOWAGE_|AWS_|VITEST|NODE|INIT_CWD|DISPLAY|WAYLAND)/i.test(name),
    );
    this.#env = {
      ...Object.fromEntries(inherited),
      LC_ALL: 'C.UTF-8',
      WINEPREFIX: join(this.#folder, 'prefix'),
      WINEPATH: onZ(join(process.env.STOWAGE_CI_TOOLS as string, 'windows')),
      WINEDEBUG: '-all',
      // Without these, Wine offers to download Mono and Gecko, and adds menu entries to the user's desktop.
      WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
      npm_config_update_notifier: 'false',
    };
    mkdirSync(this.#env.WINEPREFIX as string);
    execFileSync('wine', ['winecfg', '-v', 'win10'], { env: this.#env, stdio: 'ignore' });
    this.#addRandomNumbers();
  }

  /** sharp and esbuild need this function of Windows 10. Wine 8 has it only under an older name. */
  #addRandomNumbers() {
    const library = join(this.driveC, 'windows/system32/bcryptprimitives.dll');
    if (existsSync(library)) return;
    const exports = join(this.#folder, 'exports.def');
    writeFileSync(exports, 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n');
    execFileSync('x86_64-w64-mingw32-ld', ['--shared', '--entry=0', exports, '-o', library]);
  }

  /** Types a line into cmd.exe. Its output goes to a file, since Node under Wine cannot write to a Linux pipe. */
  start(line: string, cwd: string, env: Env = {}) {
    const name = join(this.#folder, `command-${++this.#commands}`);
    // In a batch file the line is read as typed; on Wine's command line its quotes would be escaped.
    writeFileSync(`${name}.cmd`, `@${line}\r\n`);
    const files = [openSync('/dev/null', 'r'), openSync(`${name}.out`, 'a'), openSync(`${name}.err`, 'a')];
    const child = spawn('wine', ['cmd', '/d', '/c', onZ(`${name}.cmd`)], {
      cwd,
      env: { ...this.#env, ...env },
      stdio: files,
      detached: true,
    });
    for (const file of files) closeSync(file);
    return {
      child,
      ended: once(child, 'exit').then(([code]) => code as number | null),
      stdout: () => readFileSync(`${name}.out`, 'utf8'),
      stderr: () => readFileSync(`${name}.err`, 'utf8'),
    };
  }

  /** Gives the output of a line that must succeed. */
  async run(line: string, cwd: string, env?: Env) {
    const { ended, stdout, stderr } = this.start(line, cwd, env);
    const code = await ended;
    if (code !== 0) throw new Error(`"${line}" ended with ${code}:\n${stdout()}\n${stderr()}`);
    return stdout();
  }

  /** Ends this machine's programs, and no other's. */
  remove() {
    for (const flag of ['-k', '-w']) spawnSync('wineserver', [flag], { env: this.#env });
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
