import type { Env } from './stack.ts';
import type { Stowage } from './stowage.ts';

/** What `stowage doctor` says of one check, as `status: message`. */
export async function doctorSays(stowage: Stowage, name: string, env: Env = {}) {
  const { checks } = JSON.parse((await stowage.run(['doctor', '--json'], { env })).stdout);
  const { status, message } = checks.find(({ check }) => check === name);
  return `${status}: ${message}`;
}
