/** Why a part of a file was not looked into. */
export type ScanGap =
  // A bound on unpacking was reached.
  | 'bytes'
  | 'depth'
  | 'entries'
  | 'encrypted'
  | 'damaged'
  // Compressed in a way that only ClamAV reads: bzip2, XZ or Deflate64.
  | 'compression'
  // Any other format or method, which ClamAV may pass without opening it.
  | 'format';

export interface ScanTarget {
  /** Whose file it is, so that the scanner's time can be shared fairly. */
  workspaceId: string;
  /** A local file that holds the bytes for the length of the scan. */
  path: string;
  size: number;
  sha256: string;
  extension: string;
  /** The bytes as they are have been searched for the built-in signature already. What they unpack to has not. */
  lacksSignature?: boolean;
  /** What the scanner before this one did not look into. */
  gaps?: ScanGap[];
}

/** The first and last bytes of a file. `head` may be all of it. */
export interface FileEnds {
  head: Uint8Array;
  tail: Uint8Array;
}

export type EndsTarget = Omit<ScanTarget, 'path'> & { ends: FileEnds };

export type ScanVerdict =
  /** Nothing was found. `gaps` is there if parts remain that no scanner so far has looked into. */
  | { outcome: 'clean'; gaps?: ScanGap[] }
  /** A reason is a whole sentence for the uploader; it follows `malware: ` or `scan_failed: `. */
  | { outcome: 'malware' | 'unscannable'; reason: string };

export function cleanVerdict(gaps: ScanGap[]): ScanVerdict {
  return gaps.length > 0 ? { outcome: 'clean', gaps } : { outcome: 'clean' };
}

export interface Scanner {
  /** As listed in a file's `scannedBy`. */
  readonly name: 'builtin' | 'clamav';
  /**
   * Throws `UnavailableError` when the scanner cannot be reached, and the file waits. Any other error
   * counts against this one file.
   */
  scan(target: ScanTarget): Promise<ScanVerdict>;
  /** The verdict that `scan` would give, or nothing if that takes any byte between the ends. */
  scanEnds?(target: EndsTarget): Promise<ScanVerdict | undefined>;
  /** Rejects unless the scanner can be reached now. */
  check(): Promise<void>;
  close(): Promise<void>;
}
