import type { FileCategory } from '../../../contract/file-types.ts';
import type { FileInfo } from '../../../contract/images.ts';
import type { Metadata, UploadSource } from '../../../contract/schemas/files.ts';
import type { Flag, Json, Time } from '../codec.ts';
import type { NameKeys } from '../name-keys.ts';

/** Exists only for bytes that were checked and scanned. */
export interface FileRow extends NameKeys {
  id: string;
  workspace_id: string;
  project_id: string;
  /** Null at the top of the project. */
  folder_id: string | null;
  /** The folder's path as last announced. After a folder moves, it changes together with the file's event. */
  folder_path: string | null;
  name: string;
  original_name: string;
  extension: string;
  category: FileCategory;
  /** Added to the Content-Type of downloads. */
  charset: string | null;
  /** Null once the file is deleted. */
  blob_key: string | null;
  size_bytes: number;
  sha256: string;
  is_public: Flag;
  uploaded_via: UploadSource;
  scanned_by: Json<string[]>;
  /** Whether it has parts that no scanner looked into. Null if it was stored before this was recorded. */
  partly_scanned: Flag | null;
  metadata: Json<Metadata> | null;
  /** Null until it is first worked out. */
  info: Json<FileInfo> | null;
  created_at: Time;
  updated_at: Time;
  deleted_at: Time | null;
  quarantined_at: Time | null;
  /** Why it is in quarantine or, once it is released, what an admin overruled. */
  finding: string | null;
}

export interface FolderRow extends NameKeys {
  id: string;
  project_id: string;
  /** The project's id at the top, and the folder's own once it is deleted. */
  parent_id: string;
  name: string;
  /** A digest of the name in NFC, which itself can be too long for an index. */
  name_hash: string;
  /** What a job has yet to do to its files and subfolders, and how far it has come. */
  owed: 'move' | 'delete' | null;
  owed_after: Json<FolderProgress> | null;
  created_at: Time;
}

export type FolderProgress = [among: 'files' | 'folders', sortName: string, id: string];

/** What a ZIP was asked to hold, since a URL has no room for so many ids. Kept for an hour. */
export interface ArchiveSelectionRow {
  id: string;
  file_ids: Json<string[]>;
  folder_ids: Json<string[]>;
  /** The projects that they were found in. Null means any of the workspace. */
  project_ids: Json<string[]> | null;
  created_at: Time;
}

/** One pair of a stored file's metadata, to find the file by. */
export interface FileMetadataRow {
  pair_hash: string;
  file_created_at: Time;
  file_id: string;
}

export interface FileTables {
  archive_selections: ArchiveSelectionRow;
  files: FileRow;
  file_metadata: FileMetadataRow;
  folders: FolderRow;
}
