import { readFileSync } from 'node:fs';

/** All server code is bundled into files directly under `dist/server`, so this holds in any of them. */
export function builtFile(pathInDist: string): URL {
  return new URL(`../${pathInDist}`, import.meta.url);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(builtFile('../package.json'), 'utf8')) as { version: string }).version;
}
