// What the workspace routes send and take. Times are ISO 8601 strings.
import type { EventData } from '../events.ts';
import type { FileCategory, FileRecord, ImageParameters, Metadata, Permission } from '../types.ts';

export type Role = 'viewer' | 'member' | 'admin' | 'owner';

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export interface PageQuery {
  /** The size of a page, up to 200. */
  limit?: number;
  cursor?: string;
}

export interface FileFilter {
  /** Default: every project that the token sees. */
  projectId?: string;
  /** Only the files directly in this folder, or in none for `root`. */
  folderId?: string;
  /** Part of the name. */
  q?: string;
  /** A file must have all of these pairs, exactly. */
  metadata?: Metadata;
  category?: FileCategory;
  isPublic?: boolean;
  uploadedVia?: FileRecord['uploadedVia'];
  sort?: 'createdAt' | 'name' | 'size';
  order?: 'asc' | 'desc';
}

export interface FileChange {
  name?: string;
  /** Made if need be. Null is the top of the project. */
  folderPath?: string | null;
  isPublic?: boolean;
}

export interface Folder {
  id: string;
  projectId: string;
  /** Null at the top of the project. */
  parentId: string | null;
  name: string;
  path: string;
  createdAt: string;
}

export interface ListedFolder extends Folder {
  hasSubfolders: boolean;
}

export interface FolderFilter {
  projectId: string;
  /** Default: the top of the project or, with `q`, anywhere in it. */
  parentId?: string;
  q?: string;
}

export interface FolderChange {
  name?: string;
  /** Made if need be. Null is the top of the project. */
  parentPath?: string | null;
}

export type NewErasure = { projectId: string; dryRun?: boolean } & (
  | { metadata: Metadata; folderPath?: never }
  | { folderPath: string; metadata?: never }
);

export interface Erasure {
  id: string;
  projectId: string;
  matchedBy: 'metadata' | 'folderPath';
  dryRun: boolean;
  status: 'running' | 'done';
  fileCount: number;
  /** Unfinished and failed uploads. */
  uploadCount: number;
  createdAt: string;
  doneAt: string | null;
}

export interface ProjectSettings {
  name: string;
  uploadCorsOrigins: string[];
  extraExtensions: string[];
  retentionDays: number | null;
  publicCacheSeconds: number;
  imagePresets: Record<string, Omit<ImageParameters, 'preset'>>;
  stripPublicImages: boolean;
}

export type NewProject = Partial<ProjectSettings> & { name: string };

export interface Project extends ProjectSettings {
  id: string;
  workspaceId: string;
  createdAt: string;
  updatedAt: string;
}

export interface ProjectSummary extends Project {
  storedFiles: number;
  storedBytes: number;
  refusedOrigins: { origin: string; lastSeenAt: string }[];
}

export interface NewApiKey {
  name: string;
  permissions: Permission[];
  /** Default: all projects. */
  projectIds?: string[] | null;
  /** By default it works until it is revoked. */
  expiresAt?: string | null;
}

export interface ApiKey extends Required<NewApiKey> {
  id: string;
  prefix: string;
  allProjects: boolean;
  createdAt: string;
  lastUsedAt: string | null;
  revokedAt: string | null;
}

export interface AccessToken {
  id: string;
  workspaceId: string;
  name: string;
  prefix: string;
  role: Role;
  /** The lower of `role` and its maker's present role. */
  effectiveRole: Role;
  projectIds: string[] | null;
  /** Those of `projectIds` that its maker may see now. Null if neither is limited. */
  effectiveProjectIds: string[] | null;
  /** Its maker's address. Null for the command line. */
  createdBy: string | null;
  status: 'active' | 'expired';
  createdAt: string;
  lastUsedAt: string | null;
  expiresAt: string | null;
}

export interface WebhookSettings {
  url: string;
  description: string;
  events: Exclude<keyof EventData, 'webhook.test'>[];
  sources: FileRecord['uploadedVia'][];
  /** Null for all projects. */
  projectIds: string[] | null;
}

export type NewWebhook = Partial<WebhookSettings> & { url: string };
export type WebhookChange = Partial<WebhookSettings> & { enabled?: boolean };

export interface Webhook extends WebhookSettings {
  id: string;
  enabled: boolean;
  disabledReason: 'manual' | 'failing' | null;
  failingSince: string | null;
  previousSecretExpiresAt: string | null;
  createdAt: string;
  updatedAt: string;
}

export interface AuditFilter {
  action?: string;
  /** A mail address, `token "<name>"`, `key "<name>"` or `command line`. */
  actor?: string;
  /** Of a key, a token or a person. */
  actorId?: string;
  from?: string;
  to?: string;
}

export interface AuditEntry {
  id: string;
  action: string;
  summary: string;
  actor: string;
  actorId: string | null;
  address: string | null;
  targetId: string | null;
  createdAt: string;
}
