import { accessSync, constants, existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

function folders() {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const postgres = versions.sort((a, b) => Number(b) - Number(a)).map((v) => join(DEBIAN_POSTGRES, v, 'bin'));
  const path = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return [...path, '/usr/local/sbin', '/usr/sbin', ...postgres];
}

function isExecutable(path: string) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The program's full path, or undefined. With STOWAGE_REQUIRE_SERVICES=1, a missing one throws. */
export function findProgram(name: string) {
  const required = process.env.STOWAGE_REQUIRE_SERVICES === '1';
  return required ? requireProgram(name) : locate(name);
}

export function requireProgram(name: string) {
  const path = locate(name);
  if (!path) throw new Error(`These tests need the program "${name}", which is not on PATH.`);
  return path;
}

/** For `describe.skipIf(!hasPrograms(...))`. */
export function hasPrograms(...names: string[]) {
  return names.every((name) => findProgram(name) !== undefined);
}

function locate(name: string) {
  return folders()
    .map((folder) => join(folder, name))
    .find(isExecutable);
}
