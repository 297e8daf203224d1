// Installs what each part needs on a Debian machine, and runs it: npm run test:platforms -- [part…] [vitest flags]
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { PARTS } from './parts.mjs';

const isRoot = process.getuid?.() === 0;
// The folder that .ci/run uses, so that the two share their programs.
const cache = isRoot ? '/opt' : (process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'));
const tools = process.env.STOWAGE_CI_TOOLS ?? join(cache, 'stowage-ci');

function fail(message) {
  console.error(message);
  process.exit(1);
}

function run(program, ...args) {
  const { status, error } = spawnSync(program, args, { stdio: ['inherit', 'ignore', 'inherit'] });
  if (status !== 0) fail(`${[program, ...args].join(' ')} failed${error ? `: ${error.message}` : ''}.`);
}

function fromDebian(packages) {
  const missing = packages.filter(
    (name) => !String(spawnSync('dpkg-query', ['--status', name]).stdout).includes('ok installed'),
  );
  if (missing.length === 0) return;
  console.error(`Installing ${missing.join(', ')} from Debian…`);
  const apt = [...(isRoot ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  run(...apt, 'update');
  run(...apt, '-o', 'DPkg::Lock::Timeout=600', 'install', '-y', '--no-install-recommends', ...missing);
}

function fromCondaForge(name, args) {
  const folder = join(tools, name);
  // Written last, so that an install which was cut, or whose list has changed, is made again.
  const stamp = join(folder, '.installed');
  const isCurrent = existsSync(stamp) && readFileSync(stamp, 'utf8') === args.join(' ');
  if (isCurrent || existsSync(join(folder, 'bin', name))) return;
  console.error(`Installing ${name} from conda-forge…`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(tools, { recursive: true });
  run('micromamba', 'create', '-y', '-q', '-p', folder, '-c', 'conda-forge', ...args);
  writeFileSync(stamp, args.join(' '));
}

function passes({ debian = [], conda = {}, env, vitest }, flags) {
  fromDebian(debian);
  for (const [name, args] of Object.entries(conda)) fromCondaForge(name, args);
  const PATH = [process.env.PATH, ...Object.keys(conda).map((name) => join(tools, name, 'bin'))];
  const { status } = spawnSync(
    process.execPath,
    ['node_modules/vitest/vitest.mjs', 'run', ...vitest, ...flags],
    {
      stdio: 'inherit',
      env: { ...process.env, PATH: PATH.join(delimiter), STOWAGE_CI_TOOLS: tools, ...env },
    },
  );
  return status === 0;
}

const args = process.argv.slice(2);
const firstFlag = args.findIndex((arg) => arg.startsWith('-'));
const flags = firstFlag === -1 ? [] : args.splice(firstFlag);
const unknown = args.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) fail(`There is no part "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}.`);

const results = (args.length > 0 ? args : Object.keys(PARTS)).map((name) => [
  name,
  passes(PARTS[name], flags),
]);
for (const [name, passed] of results) console.log(`${passed ? 'passed' : 'FAILED'}  ${name}`);
process.exitCode = results.every(([, passed]) => passed) ? 0 : 1;
