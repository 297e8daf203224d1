import type { Extension, FileCategory } from '../../../contract/file-types.ts';
import type { Metadata, UploadSource } from '../../../contract/schemas/files.ts';
import type { Flag, Json, Time } from '../codec.ts';

/** Exists only for bytes that were checked and scanned. */
export interface FileRow {
  id: string;
  workspace_id: string;
  project_id: string;
  /** Null at the top of the project. */
  folder_id: string | null;
  name: string;
  search_name: string;
  original_name: string;
  extension: Extension;
  category: FileCategory;
  /** Null once the file is deleted. */
  blob_key: string | null;
  size_bytes: number;
  sha256: string;
  is_public: Flag;
  uploaded_via: UploadSource;
  scanned_by: Json<string[]>;
  metadata: Json<Metadata> | null;
  created_at: Time;
  updated_at: Time;
  deleted_at: Time | null;
}

export interface FolderRow {
  id: string;
  project_id: string;
  parent_id: string | null;
  name: string;
  /** From the top of the project, this folder included. */
  path: string;
  /** A digest of the path in NFC: a whole path can be too long for an index. */
  path_hash: string;
  created_at: Time;
}

export interface FileTables {
  files: FileRow;
  folders: FolderRow;
}
