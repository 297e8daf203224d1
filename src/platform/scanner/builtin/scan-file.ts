import { closeSync, openSync } from 'node:fs';
import type { ScanTarget, ScanVerdict } from '../scanner.ts';
import { chunksOf, fileSource } from './byte-source.ts';
import { FileInspector, type Scan } from './file-inspector.ts';
import { Finding, findings } from './findings.ts';

export async function scanFile(target: ScanTarget, scan: Scan): Promise<ScanVerdict> {
  try {
    if (scan.blocklist.has(Buffer.from(target.sha256, 'hex'))) throw findings.blocked();
    await inspect(target, scan);
    return { outcome: 'clean' };
  } catch (error) {
    if (error instanceof Finding) return { outcome: 'malware', reason: error.message };
    throw error;
  }
}

async function inspect({ path, size, extension, lacksSignature }: ScanTarget, scan: Scan): Promise<void> {
  const descriptor = openSync(path, 'r');
  const source = fileSource(descriptor, size);
  const inspector = new FileInspector(scan, { name: `.${extension}`, depth: 0, source });
  try {
    for (const chunk of chunksOf(source, 0, size)) {
      await inspector.write(chunk);
      if (lacksSignature && inspector.onlySearches) break;
    }
    await inspector.end();
  } finally {
    inspector.close();
    closeSync(descriptor);
  }
}
