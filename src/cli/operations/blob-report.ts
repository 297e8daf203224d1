import type { BlobFaults } from '../../app/operations/blob-references.ts';
import { exactBytes } from '../../contract/byte-sizes.ts';
import { printJson, printLine } from '../terminal.ts';

export function describeBlobs({ blobs, bytes }: { blobs: number; bytes: number }): string {
  return `${blobs.toLocaleString('en-US')} ${blobs === 1 ? 'blob' : 'blobs'} (${exactBytes(bytes)})`;
}

/** Prints the report or its summary, and makes the command fail if a blob was missing or damaged. */
export function printBlobReport({ json }: { json?: boolean }, report: BlobFaults, summary: string[]): void {
  const faults = (['missing', 'damaged'] as const).flatMap((fault) =>
    report[fault].map(({ key, table, id }) => `${fault}  ${key}  ${table}${id ? ` ${id}` : ''}`),
  );
  if (faults.length > 0) process.exitCode = 1;
  if (json) printJson({ ok: faults.length === 0, ...report });
  else
    for (const line of [
      ...faults,
      ...summary,
      `${report.missing.length} missing, ${report.damaged.length} damaged.`,
    ])
      printLine(line);
}
