/** What the server and a decoder process say to each other. Each request gets one reply. */
import type { FileInfo } from '../../../contract/images.ts';
import type { Recipe } from '../recipes.ts';

export const MIB = 1024 ** 2;
/** The watchdog's last words, on stderr. */
export const OUT_OF_MEMORY = 'The decoder has passed its share of memory.';

export type Task = { name: 'describe' | 'locate' | 'thumbhash' } | { name: 'render'; recipe: Recipe };

export interface Input {
  path: string;
  extension: string;
  size: number;
  /** What the whole process may use. */
  memory: number;
  ffmpeg: string | undefined;
  seconds: number;
}

/** `next` asks for the next piece of a rendered picture. */
export type Request = { task: Task; input: Input } | 'next';

export interface Result {
  info?: FileInfo;
  /** Of a rendered picture. */
  extension?: string;
  piece?: Buffer;
  hasMore?: boolean;
}

export type Reply =
  | ({ outcome: 'done'; memoryInUse: number } & Result)
  /** Judged from the header, with nothing decoded. */
  | { outcome: 'needsMemory'; memoryInUse: number; memory: number; subject: string }
  /** `isLasting` is false if the fault lies with this installation, and not with the file. */
  | { outcome: 'refused'; sentence: string; isLasting: boolean }
  | { outcome: 'unavailable'; message: string };

/** Why a file gives no picture, in words for the caller. */
export class NoPictureError extends Error {
  override name = 'NoPictureError';
  readonly isLasting: boolean;

  constructor(sentence: string, { isLasting = true } = {}) {
    super(sentence);
    this.isLasting = isLasting;
  }
}
