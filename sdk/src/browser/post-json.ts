import { StowageError } from '../error.ts';
import { expectSuccess, jsonOf, readReply } from '../reply.ts';
import type { CreatedSession } from '../types.ts';

export interface CallContext {
  signal?: AbortSignal;
  /** The same on each retry of one call. Forward it to Stowage, and a lost reply makes no second session. */
  idempotencyKey?: string;
}

/** Posts JSON to a route of your own. A refusal becomes a StowageError, which `uploadFile` knows whether to retry. */
export async function postJson<T = CreatedSession>(
  url: string,
  body: unknown,
  {
    signal,
    idempotencyKey,
    headers,
    credentials,
  }: CallContext & { headers?: Record<string, string>; credentials?: RequestCredentials } = {},
): Promise<T> {
  const reply = await fetch(url, {
    method: 'POST',
    headers: {
      'Content-Type': 'application/json',
      ...(idempotencyKey && { 'Idempotency-Key': idempotencyKey }),
      ...headers,
    },
    body: JSON.stringify(body),
    signal,
    credentials,
  })
    .then(readReply)
    .catch((cause: unknown) => {
      signal?.throwIfAborted();
      throw new StowageError('NETWORK_ERROR', 'The server could not be reached. Check the connection.', {
        cause,
      });
    });
  return expectSuccess(reply).text === '' ? (undefined as T) : jsonOf<T>(reply);
}
