export const SAMPLE_BYTES = 64 * 1024;

/** What the content check sees of a file. In a small file the two ends overlap, or are the same bytes. */
export interface ContentSample {
  /** The first `SAMPLE_BYTES`, or the whole file if it is shorter. */
  head: Buffer;
  /** The last `SAMPLE_BYTES`, or the whole file if it is shorter. */
  tail: Buffer;
  size: number;
}
