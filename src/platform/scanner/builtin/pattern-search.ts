/** Joined at run time, so that no antivirus takes this program for the test file. */
export const EICAR = Buffer.from(
  ['X5O!P%@AP[4\\PZX54(P^)7CC)7}$', 'EICAR-STANDARD-', 'ANTIVIRUS-TEST-FILE!', '$H+H*'].join(''),
);

/** The name of a stream that every VBA project has, as a compound file's directory stores it. */
export const VBA_PROJECT = Buffer.from('_VBA_PROJECT\0', 'utf16le');

/** Looks for a pattern in bytes that arrive in pieces, across their borders too. */
export class PatternSearch {
  readonly #pattern: Buffer;
  #carried = Buffer.alloc(0);

  constructor(pattern: Buffer) {
    this.#pattern = pattern;
  }

  finds(chunk: Buffer): boolean {
    const overlap = this.#pattern.length - 1;
    const border = Buffer.concat([this.#carried, chunk.subarray(0, overlap)]);
    this.#carried = Buffer.from((chunk.length < overlap ? border : chunk).subarray(-overlap));
    return border.includes(this.#pattern) || chunk.includes(this.#pattern);
  }
}
