import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import type { ReadyFile } from '../../../sdk/src/index.ts';
import { OperatorError } from '../../platform/failures.ts';
import type { ExistingFiles } from './existing-files.ts';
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
  /** The id that a file from a manifest had where it was exported. */
  exportedId?: string;
}

/** Declared with the session, so that a file which changes while it is sent fails instead of arriving mixed. */
export async function digestOf(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const bytes of createReadStream(path, { signal, highWaterMark: 1024 * 1024 }))
    hash.update(bytes);
  return hash.digest('hex');
}

export async function uploadOne(
  { stowage, bars, signal }: Client,
  found: Found,
  flags: SendFlags,
  existing?: ExistingFiles,
): Promise<Outcome> {
  const { source, skipped, problem, exported } = found;
  if (skipped) return { source, status: 'skipped', reason: skipped };
  if (problem) return { source, status: 'failed', error: { code: 'UNREADABLE_FILE', message: problem } };
  const name = flags.name ?? found.filename;
  const bar = bars.add(name || source);
  let ids: Pick<Outcome, 'uploadId' | 'fileId'> = {};
  try {
    const options = {
      filename: flags.folder ? `${flags.folder}/${name}` : name,
      projectId: flags.project,
      isPublic: flags.public ?? exported?.isPublic,
      correctType: flags.correctType,
      metadata: exported?.metadata ? { ...exported.metadata, ...flags.metadata } : flags.metadata,
      signal,
    };
    const sha256 = source === '-' || found.url ? undefined : await digestOf(source, signal);
    if (exported && sha256 !== exported.sha256)
      throw new OperatorError('It has changed since the export: its SHA-256 is not that in the manifest.');
    const storedId = sha256 && (await existing?.claim({ ...options, sha256 }));
    if (storedId) return { source, status: 'skipped', reason: 'already stored', fileId: storedId };
    const { uploadId, fileId } = found.url
      ? await stowage.uploadFromUrl(found.url, options)
      : await stowage.upload(source === '-' ? addAbortSignal(signal, process.stdin) : source, {
          ...options,
          sha256,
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
