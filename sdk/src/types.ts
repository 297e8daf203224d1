// What the API sends and takes. Times are ISO 8601 strings.

export type Permission = 'files.read' | 'files.write' | 'files.delete';
export type SessionStatus = 'PENDING' | 'UPLOADING' | 'PROCESSING' | 'COMPLETED' | 'FAILED' | 'CANCELLED';
export type FileCategory = 'image' | 'document' | 'video' | 'audio' | 'archive' | 'code' | 'other';
export type Variant = 'original' | 'thumb_64' | 'thumb_160' | 'thumb_320';

/** Up to 20 pairs and 4 kB of your own, returned with the file and in its events. */
export type Metadata = Record<string, string>;

/** How to resize and encode a picture. The result is upright, in sRGB and without metadata. */
export interface ImageParameters {
  /** From 1 to 4,096 pixels. An image is never enlarged. */
  width?: number;
  height?: number;
  /** `inside`, the default, keeps the whole picture, and `cover` crops it. */
  fit?: 'inside' | 'cover';
  /** The part that `cover` keeps. */
  gravity?: 'center' | 'attention' | 'top' | 'bottom' | 'left' | 'right';
  /** `auto`, the default, goes by what the browser accepts. In an upload's `transform` it keeps the format. */
  format?: 'auto' | 'jpeg' | 'png' | 'webp' | 'avif';
  /** From 1 to 100. */
  quality?: number;
  /** Of a PDF or TIFF, from 1. */
  page?: number;
  /** One of the project's `imagePresets`. Other parameters override it. */
  preset?: string;
}

/** Those of these facts that apply to the file. */
export interface FileInfo {
  /** As displayed. */
  width?: number;
  height?: number;
  /** A ThumbHash placeholder, in base64. */
  thumbhash?: string;
  /** Whether the original says where it was taken. */
  hasLocation?: boolean;
  pages?: number;
  durationSeconds?: number;
}

export interface ApiKeyInfo {
  apiKeyId: string;
  workspaceId: string;
  name: string;
  permissions: Permission[];
  allProjects: boolean;
  projects: { id: string; name: string; uploadCorsOrigins?: string[]; extraExtensions?: string[] }[];
}

/** What a client says about a file before it sends the bytes. */
export interface FileDeclaration {
  /** May hold a folder path. */
  filename: string;
  contentType: string;
  size: number;
}

/** Where to send one file's bytes. It holds no API key, so it may go to a browser. */
export interface CreatedSession {
  uploadId: string;
  fileId: string;
  uploadUrl: string;
  /** A tus 1.0 upload URL for the same session. */
  resumableUrl: string;
  /** Seconds left to start sending. */
  expiresIn: number;
}

/** The bytes are stored. The file cannot be read until its checks pass. */
export interface AcceptedUpload {
  uploadId: string;
  fileId: string;
  status: 'processing';
}

export interface UploadSession {
  id: string;
  workspaceId: string;
  projectId: string;
  fileId: string;
  status: SessionStatus;
  expectedSize: number;
  expectedMime: string;
  expiresAt: string;
  completedAt: string | null;
  /** `<kind>: <sentence>`, once the session has failed. */
  failureReason: string | null;
  createdAt: string;
}

/** A checked file with a download URL, as sessions and events give it. */
export interface ReadyFile {
  fileId: string;
  projectId: string;
  path: string;
  name: string;
  mimeType: string;
  sizeBytes: number;
  url: string;
  urlExpiresAt: string | null;
  isPublic: boolean;
  /** Present when the file has parts that no scanner looked into, such as an encrypted entry. */
  partlyScanned?: true;
  metadata?: Metadata;
  /** Present once it has been worked out, as by `analyze`. */
  info?: FileInfo;
}

export interface SessionState {
  session: UploadSession;
  /** Present once the session is COMPLETED, until the file is deleted. */
  file?: ReadyFile;
}

export interface FileRecord {
  id: string;
  workspaceId: string;
  projectId: string;
  name: string;
  originalName: string;
  path: string;
  mimeType: string;
  sizeBytes: number;
  sha256: string;
  category: FileCategory;
  status: 'COMPLETED';
  isPublic: boolean;
  publicUrl: string | null;
  uploadedVia: 'api' | 'dashboard' | 'intake';
  scannedBy: string[];
  /** Whether it has parts that no scanner looked into. Null if it was stored before this was recorded. */
  partlyScanned: boolean | null;
  metadata?: Metadata;
  /** Present once it has been worked out, as by `analyze`. */
  info?: FileInfo;
  createdAt: string;
  updatedAt: string;
}

export interface FileAccess {
  url: string;
  accessType: 'cdn' | 'cdn_public';
  /** Null for a public file. */
  expiresIn: number | null;
  variant: Variant;
  download: boolean;
}
