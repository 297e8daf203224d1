// Tells whether node_modules and dist were made from the files that are here now.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const BUILD_STAMP = 'dist/.fingerprint';
const BUILD_INPUTS = ['src', 'web', 'sdk/src', 'sdk/bundle.mjs', 'scripts', 'package-lock.json'];

function filesUnder(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

function sourceFingerprint() {
  const hash = createHash('sha256');
  const inputs = BUILD_INPUTS.flatMap(filesUnder).filter((file) => !file.endsWith('.test.ts'));
  for (const file of inputs) hash.update(file).update(readFileSync(file));
  return hash.digest('hex');
}

export function markBuilt() {
  writeFileSync(BUILD_STAMP, sourceFingerprint());
}

export function isBuilt() {
  return existsSync(BUILD_STAMP) && readFileSync(BUILD_STAMP, 'utf8') === sourceFingerprint();
}

export function isInstalled() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, version]) => {
    const manifest = join('node_modules', name, 'package.json');
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
  });
}
