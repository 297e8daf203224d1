import { toJson } from '../../../../platform/database/codec.ts';
import { LARGE_BYTES } from '../jobs.ts';
import type { Step } from '../step.ts';

/** Fails a file unless every scanner clears it. */
export const scan: Step = async ({ scanners, metrics }, upload) => {
  if (scanners.length === 0) throw new Error('This process has no scanner.');
  const { size_bytes: size, sha256, extension, lacks_signature } = upload.whole;
  // Fetching a large file for a scanner that is down would be a waste.
  if (size > LARGE_BYTES) await Promise.all(scanners.map((scanner) => scanner.check()));
  const target = {
    workspaceId: upload.whole.workspace_id,
    path: await upload.localPath(),
    size,
    sha256,
    extension,
    lacksSignature: lacks_signature === 1,
  };
  for (const scanner of scanners) {
    const verdict = await scanner.scan(target).catch((error: unknown) => {
      metrics.scanned(scanner.name, 'error');
      throw error;
    });
    metrics.scanned(scanner.name, verdict.outcome);
    if (verdict.outcome !== 'clean')
      return { kind: verdict.outcome === 'malware' ? 'malware' : 'scan_failed', sentence: verdict.reason };
  }
  upload.facts.scanned_by = toJson(scanners.map((scanner) => scanner.name));
  return undefined;
};
