import type { FailureKind } from '../../../contract/schemas/uploads.ts';
import { BlobMissingError } from '../../../platform/blobs/blob-store.ts';
import { withLocalCopy } from '../../../platform/blobs/local-copy.ts';
import type { Services } from '../../../platform/services.ts';
import type { ClearedUpload } from '../../files/index.ts';

export type Judgement = { kind: 'completed'; scannedBy: string[] } | { kind: FailureKind; sentence: string };

const DAMAGED: Judgement = {
  kind: 'storage_error',
  sentence: 'The stored bytes are missing or damaged. Upload the file again.',
};

/** Whether stored bytes may become a file. Throws when that could not be found out. */
export async function judgeUpload(services: Services, upload: ClearedUpload): Promise<Judgement> {
  if (upload.content_fault !== null) return { kind: 'content_mismatch', sentence: upload.content_fault };
  try {
    return await withLocalCopy(services, upload.blob_key, async ({ path, size }) =>
      size === upload.size_bytes ? scan(services, upload, path) : DAMAGED,
    );
  } catch (error) {
    if (error instanceof BlobMissingError) return DAMAGED;
    throw error;
  }
}

async function scan(
  { scanners, metrics }: Services,
  upload: ClearedUpload,
  path: string,
): Promise<Judgement> {
  if (scanners.length === 0) throw new Error('This process has no scanner.');
  const target = {
    workspaceId: upload.workspace_id,
    path,
    size: upload.size_bytes,
    sha256: upload.sha256,
    extension: upload.extension,
    lacksSignature: upload.lacks_signature === 1,
  };
  for (const scanner of scanners) {
    const verdict = await scanner.scan(target).catch((error: unknown) => {
      metrics.scanned(scanner.name, 'error');
      throw error;
    });
    metrics.scanned(scanner.name, verdict.outcome);
    if (verdict.outcome !== 'clean') {
      return { kind: verdict.outcome === 'malware' ? 'malware' : 'scan_failed', sentence: verdict.reason };
    }
  }
  return { kind: 'completed', scannedBy: scanners.map((scanner) => scanner.name) };
}
