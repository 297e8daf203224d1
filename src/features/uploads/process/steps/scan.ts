import { toJson } from '../../../../platform/database/codec.ts';
import type { ScanGap } from '../../../../platform/scanner/scanner.ts';
import { LARGE_BYTES } from '../jobs.ts';
import type { Step } from '../step.ts';

/** Fails a file unless every scanner clears it, and notes whether parts of it stayed unseen. */
export const scan: Step = async ({ scanners, metrics, log }, upload) => {
  if (scanners.length === 0) throw new Error('This process has no scanner.');
  const { size_bytes: size, sha256, extension, lacks_signature } = upload.whole;
  // Fetching a large file for a scanner that is down would be a waste.
  if (size > LARGE_BYTES) await Promise.all(scanners.map((scanner) => scanner.check()));
  const target = {
    workspaceId: upload.whole.workspace_id,
    size,
    sha256,
    extension,
    lacksSignature: lacks_signature === 1,
  };
  const ends = scanners.every((scanner) => scanner.scanEnds) ? await upload.ends() : undefined;
  let gaps: ScanGap[] | undefined;
  for (const scanner of scanners) {
    const noteError = (error: unknown): never => {
      metrics.scanned(scanner.name, 'error');
      throw error;
    };
    const verdict =
      (ends && (await scanner.scanEnds?.({ gaps, ends, ...target }).catch(noteError))) ??
      (await scanner.scan({ path: await upload.localPath(), gaps, ...target }).catch(noteError));
    gaps = verdict.outcome === 'clean' ? verdict.gaps : undefined;
    metrics.scanned(scanner.name, gaps ? 'partial' : verdict.outcome);
    if (verdict.outcome !== 'clean')
      return { kind: verdict.outcome === 'malware' ? 'malware' : 'scan_failed', sentence: verdict.reason };
  }
  upload.facts.scanned_by = toJson(scanners.map((scanner) => scanner.name));
  upload.facts.partly_scanned = gaps ? 1 : 0;
  if (gaps)
    log.warn(
      { uploadId: upload.whole.id, fileId: upload.whole.file_id, gaps },
      'A file was only partly scanned',
    );
  return undefined;
};
