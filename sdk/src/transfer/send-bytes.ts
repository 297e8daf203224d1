import { StowageError } from '../error.ts';
import { expectSuccess, type Reply } from '../reply.ts';
import { failureOf, isTransient, type RetryOptions, withRetries } from '../retry.ts';
import type { FileDeclaration } from '../types.ts';
import type { ByteRequest, Transport } from './transport.ts';

const MIB = 1024 * 1024;
const TUS = { 'Tus-Resumable': '1.0.0' };
/** After the last byte the server may still have to join and store the file. We allow it 5 MB a second. */
const SETTLE_BYTES_PER_MS = 5000;

export interface Progress {
  loaded: number;
  total: number;
  /** From 0 to 1. It goes back when bytes have to be sent again. */
  fraction: number;
}

export interface TransferOptions extends RetryOptions {
  onProgress?(progress: Progress): void;
  /** Files larger than this go by tus, and resume where they were cut. Default 8 MiB. */
  resumableThreshold?: number;
  /** The most that one tus request carries. Default 16 MiB. */
  chunkSize?: number;
  /** A request that moves no bytes for this long is cut and tried again. Default 60 s. */
  stallTimeoutMs?: number;
}

/** The part of a created session that an upload needs. */
export interface UploadTarget {
  uploadId: string;
  uploadUrl: string;
  resumableUrl?: string;
}

export interface Transfer {
  file: FileDeclaration;
  transport: Transport;
  options: TransferOptions;
}

function report({ file, options }: Transfer, loaded: number): void {
  options.onProgress?.({ loaded, total: file.size, fraction: loaded / file.size });
}

/** One request, with progress and a watch for stalls. */
async function send(transfer: Transfer, request: Omit<ByteRequest, 'signal' | 'onSent'>): Promise<Reply> {
  const { signal, stallTimeoutMs = 60_000 } = transfer.options;
  const control = new AbortController();
  const abort = (): void => control.abort(signal?.reason);
  const stall = (): void => control.abort(new StowageError('NETWORK_ERROR', 'The connection stalled.'));
  let timer = setTimeout(stall, stallTimeoutMs);
  const onSent = (bytes: number): void => {
    if (control.signal.aborted) return;
    const loaded = (request.range?.start ?? 0) + bytes;
    clearTimeout(timer);
    timer = setTimeout(
      stall,
      stallTimeoutMs + (loaded < transfer.file.size ? 0 : loaded / SETTLE_BYTES_PER_MS),
    );
    report(transfer, loaded);
  };
  signal?.addEventListener('abort', abort);
  try {
    signal?.throwIfAborted();
    return expectSuccess(await transfer.transport({ ...request, signal: control.signal, onSent }));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
    // A refusal can come while the body is still going out.
    control.abort();
  }
}

function offsetOf(reply: Reply, least: number, most: number): number {
  const offset = Number(reply.header('upload-offset') ?? Number.NaN);
  if (offset >= least && offset <= most) return offset;
  throw new StowageError(
    'UNEXPECTED_RESPONSE',
    'The reply has no usable Upload-Offset. A proxy may drop it.',
    {
      status: reply.status,
    },
  );
}

function sendResumably(transfer: Transfer, url: string, isNew: boolean): Promise<void> {
  const { size } = transfer.file;
  const { chunkSize = 16 * MIB } = transfer.options;
  let mustAsk = !isNew;
  let patching = false;
  let furthest = 0;
  const attempt = async (madeProgress: () => void): Promise<void> => {
    patching = false;
    let start = mustAsk ? offsetOf(await send(transfer, { method: 'HEAD', url, headers: TUS }), 0, size) : 0;
    mustAsk = true;
    patching = true;
    while (start < size) {
      if (start > furthest) madeProgress();
      furthest = Math.max(furthest, start);
      report(transfer, start);
      const headers = {
        ...TUS,
        'Upload-Offset': `${start}`,
        'Content-Type': 'application/offset+octet-stream',
      };
      const range = { start, end: Math.min(size, start + chunkSize) };
      start = offsetOf(await send(transfer, { method: 'PATCH', url, headers, range }), start + 1, size);
    }
  };
  // A cut PATCH may be stored after the HEAD that followed it, which makes our offset stale: 409.
  return withRetries(
    attempt,
    transfer.options,
    (error) => isTransient(error) || (patching && failureOf(error).status === 409),
  );
}

/** Sends the whole file to one session: by PUT if it is small, else by tus. */
export async function sendBytes(transfer: Transfer, target: UploadTarget, isNew: boolean): Promise<void> {
  const { file, options } = transfer;
  if (target.resumableUrl && goesInParts(file.size, options)) {
    await sendResumably(transfer, target.resumableUrl, isNew);
  } else {
    const headers = { 'Content-Type': file.contentType };
    const range = { start: 0, end: file.size };
    await withRetries(
      () => send(transfer, { method: 'PUT', url: target.uploadUrl, headers, range }),
      options,
    );
  }
  report(transfer, file.size);
}

export function goesInParts(size: number, { resumableThreshold = 8 * MIB }: TransferOptions = {}): boolean {
  return size > resumableThreshold;
}
