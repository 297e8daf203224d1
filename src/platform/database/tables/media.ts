import type { Time } from '../codec.ts';

/** A picture made from a file, or the reason that there is none. It goes with its file, or when the cache is full. */
export interface DerivativeRow {
  file_id: string;
  /** What was asked for, as `keyOf` writes it. */
  recipe: string;
  workspace_id: string;
  /** Null beside a refusal. */
  blob_key: string | null;
  size_bytes: number;
  sha256: string | null;
  extension: string;
  refusal: string | null;
  used_at: Time;
}

export interface MediaTables {
  derivatives: DerivativeRow;
}
