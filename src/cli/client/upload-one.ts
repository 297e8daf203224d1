import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import type { ReadyFile } from '../../../sdk/src/index.ts';
import type { Found } from './find-files.ts';
import { type Client, describeFailure, type Failure } from './with-client.ts';

export interface SendFlags {
  project?: string;
  folder?: string;
  name?: string;
  public?: boolean;
  correctType?: boolean;
  metadata?: Record<string, string>;
  timeout: number;
  wait: boolean;
}

export interface Outcome {
  source: string;
  status: 'completed' | 'processing' | 'failed' | 'skipped';
  uploadId?: string;
  fileId?: string;
  file?: ReadyFile;
  error?: Failure;
  reason?: string;
}

/** Declared with the session, so that a file which changes while it is sent fails instead of arriving mixed. */
async function digestOf(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const bytes of createReadStream(path, { signal, highWaterMark: 1024 * 1024 }))
    hash.update(bytes);
  return hash.digest('hex');
}

export async function uploadOne(
  { stowage, bars, signal }: Client,
  found: Found,
  flags: SendFlags,
): Promise<Outcome> {
  const { source, skipped, problem } = found;
  if (skipped) return { source, status: 'skipped', reason: skipped };
  if (problem) return { source, status: 'failed', error: { code: 'UNREADABLE_FILE', message: problem } };
  const name = flags.name ?? found.filename;
  const bar = bars.add(name || source);
  let ids: Pick<Outcome, 'uploadId' | 'fileId'> = {};
  try {
    const options = {
      filename: flags.folder ? `${flags.folder}/${name}` : name,
      projectId: flags.project,
      isPublic: flags.public,
      correctType: flags.correctType,
      metadata: flags.metadata,
      signal,
    };
    const { uploadId, fileId } = found.url
      ? await stowage.uploadFromUrl(found.url, options)
      : await stowage.upload(source === '-' ? addAbortSignal(signal, process.stdin) : source, {
          ...options,
          sha256: source === '-' ? undefined : await digestOf(source, signal),
          onProgress: ({ fraction }) => bar.update(fraction),
        });
    ids = { uploadId, fileId };
    if (!flags.wait) return { source, status: 'processing', ...ids };
    bar.update(1, found.url ? 'fetching' : 'checking');
    const file = await stowage.waitUntilReady(uploadId, { timeoutMs: flags.timeout * 1000, signal });
    return { source, status: 'completed', ...ids, file };
  } catch (error) {
    return {
      source,
      status: 'failed',
      ...ids,
      error: describeFailure(signal.aborted ? signal.reason : error),
    };
  } finally {
    bar.remove();
  }
}
