import { expect } from 'vitest';
import { Client, send } from '../support/client.ts';
import { stackSettings } from '../support/stack.ts';
import { Stowage, type StowageOptions } from '../support/stowage.ts';
import { sha256 } from '../support/values.ts';

/** Starts processes at the same moment, on one new database and bucket. */
export async function startCluster(members: StowageOptions[]) {
  const shared = await stackSettings();
  const processes = members.map((member) => new Stowage({ ...member, env: { ...shared, ...member.env } }));
  const dispose = async () => void (await Promise.all(processes.map((process) => process.dispose())));
  const starts = await Promise.allSettled(processes.map((process) => process.start()));
  const failure = starts.find((start) => start.status === 'rejected');
  if (failure) {
    await dispose();
    throw failure.reason;
  }
  const ids = processes.find((process) => process.first).first;
  return { processes, clients: processes.map((process) => new Client(process.url, ids)), dispose };
}

/** The same link at another process, as a load balancer might send it. */
export function at({ url: origin }: Stowage, link: string) {
  const { pathname, search } = new URL(link);
  return `${origin}${pathname}${search}`;
}

export async function expectServed(url: string, content: Buffer | string) {
  const { status, bytes } = await send(url);
  expect([status, sha256(bytes)]).toEqual([200, sha256(content)]);
}
