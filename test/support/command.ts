import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Env } from './stack.ts';

export const BIN = fileURLToPath(new URL('../../dist/stowage.cjs', import.meta.url));

/** The given settings and no others: the developer's own must not reach the program under test. */
export function environmentWith(env: Env) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(STOWAGE|AWS)_/.test(name));
  return { ...Object.fromEntries(inherited), AWS_EC2_METADATA_DISABLED: 'true', ...env };
}

/** Runs `stowage` to its end. */
export async function runStowage(
  args: string[],
  env: Env,
  { input = '', bin = BIN, cwd = undefined as string | undefined } = {},
) {
  const child = spawn(process.execPath, [bin, ...args], { env: environmentWith(env), cwd, timeout: 110_000 });
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text) => {
    stdout += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr += text;
  });
  child.stdin.on('error', () => {}).end(input);
  const [code] = await once(child, 'close');
  return { code: code as number | null, stdout, stderr };
}
