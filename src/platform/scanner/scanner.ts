import type { Extension } from '../../contract/file-types.ts';

export interface ScanTarget {
  /** A local file that holds the bytes for the length of the scan. */
  path: string;
  size: number;
  sha256: string;
  extension: Extension;
  /** The bytes as they are have been searched for the built-in signature already. What they unpack to has not. */
  lacksSignature?: boolean;
}

/** A reason is a whole sentence for the uploader; it follows `malware: ` or `scan_failed: `. */
export type ScanVerdict =
  { outcome: 'clean' } | { outcome: 'malware'; reason: string } | { outcome: 'unscannable'; reason: string };

export interface Scanner {
  /** As listed in a file's `scannedBy`. */
  readonly name: 'builtin' | 'clamav';
  /**
   * Throws `UnavailableError` when the scanner cannot be reached, and the file waits. Any other error
   * counts against this one file.
   */
  scan(target: ScanTarget): Promise<ScanVerdict>;
  /** Rejects unless the scanner can be reached now. */
  check(): Promise<void>;
  close(): Promise<void>;
}
