// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work in a fresh clone.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { isBuilt, isInstalled } from './fingerprint.mjs';

function step(title, command) {
  console.error(title);
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Stowage needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}
if (!isInstalled()) {
  step(
    'Installing dependencies…',
    'npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error',
  );
}
// `npm start` needs `exec`, or Debian's sh stays between npm and the server and passes on no signal. cmd.exe has no
// such command, so it gets one that runs its arguments, in the folder that npm puts on PATH.
if (process.platform === 'win32') writeFileSync('node_modules/.bin/exec.cmd', '@%*\r\n');
if (!process.argv.includes('--no-build') && !isBuilt()) step('Building…', 'node scripts/build.mjs');
