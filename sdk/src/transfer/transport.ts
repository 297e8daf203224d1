import type { Reply } from '../reply.ts';

export interface ByteRequest {
  method: 'PUT' | 'PATCH' | 'HEAD';
  url: string;
  headers: Record<string, string>;
  /** The part of the file to send as the body. */
  range?: { start: number; end: number };
  signal: AbortSignal;
  /** Called with the number of body bytes handed to the network so far. */
  onSent(bytes: number): void;
}

/** Sends part of one file. Browsers need XMLHttpRequest to see progress; servers use fetch. */
export type Transport = (request: ByteRequest) => Promise<Reply>;
