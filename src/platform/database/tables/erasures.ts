import type { Flag, Time } from '../codec.ts';

/** It never holds what was asked for, which can name a person. Kept for 400 days after it is done. */
export interface ErasureRow {
  id: string;
  workspace_id: string;
  project_id: string;
  matched_by: 'metadata' | 'folderPath';
  is_dry_run: Flag;
  file_count: number;
  upload_count: number;
  /** The last item that has been removed. */
  removed_up_to: string;
  created_at: Time;
  /** Set once all its items are removed. Their bytes and the webhook log may still be waiting. */
  removed_at: Time | null;
  done_at: Time | null;
}

/** One thing that matched when the erasure was asked for. The row goes once no trace of that thing is left. */
export interface ErasureItemRow {
  erasure_id: string;
  /** The id of a folder, or of a file, which an upload has from its start. */
  item_id: string;
  /** `trace` is a file that was gone already, apart from the webhook log. */
  kind: 'file' | 'folder' | 'trace';
  /** Set if the file's upload had not completed. */
  upload_id: string | null;
}

export interface ErasureTables {
  erasures: ErasureRow;
  erasure_items: ErasureItemRow;
}
