import * as z from 'zod';
import { id, pageQuery, pathId, timestamp } from '../schemas/common.ts';
import { expected } from '../schemas/expected.ts';
import { fileRecord, UPLOAD_SOURCES, VARIANTS } from '../schemas/files.ts';
import { newSession, urlUpload } from '../schemas/uploads.ts';
import { MAX_SELECTION } from './limits.ts';

/** As many as one transaction changes. */
const fileIds = z.array(id).min(1).max(200);
const path = z.string().max(8192);
const search = z.string().max(1024).optional();
const belowId = id
  .optional()
  .describe('The folder that the path starts in, wherever it is by then. By default the top of the project.');

export const projectQuery = z.object({ projectId: pathId });

/** Loose, to let the `metadata.<key>` parameters through. */
export const fileView = z.looseObject({
  projectId: pathId.optional().describe('Without it, every project of the workspace.'),
  folderId: pathId.optional().describe('Only the files directly in this folder, or in none for `root`.'),
  q: search,
  category: fileRecord.shape.category.optional(),
  isPublic: z.enum(['true', 'false']).optional(),
  uploadedVia: z.enum(UPLOAD_SOURCES).optional(),
  sort: z.enum(['createdAt', 'name', 'size']).default('createdAt'),
  order: z.enum(['asc', 'desc']).optional().describe('By default names ascend, and the rest descend.'),
});
export type FileView = z.output<typeof fileView>;

export const fileListQuery = fileView.extend(pageQuery.shape);
export type FileListQuery = z.output<typeof fileListQuery>;

export const fileChange = z.object({
  name: path.optional(),
  folderPath: path.nullish().describe('Made if need be. Empty or null for the top of the project.'),
  belowId,
  isPublic: z.boolean().optional(),
  expected,
});
export type FileChange = z.output<typeof fileChange>;

export const fileSelection = z.object({ fileIds });
export const bulkChange = fileChange.omit({ name: true, expected: true }).extend({ fileIds });

export const locatedFiles = z.object({
  fileIds: z.array(id),
  exposedIds: z.array(id).describe('Those of them whose public URL would give the location away.'),
});
export type LocatedFiles = z.output<typeof locatedFiles>;

export const thumbnailQuery = z.object({
  variant: z.enum(VARIANTS).exclude(['original']).default('thumb_320'),
});

const ARCHIVE_CHOICES = 'Give a folderId, a projectId, or a selection of up to 20,000 fileIds and folderIds';
const selected = z.array(id).max(MAX_SELECTION).optional();

export const archiveRequest = z.union(
  [
    z
      .strictObject({ fileIds: selected, folderIds: selected })
      .refine(({ fileIds, folderIds }) => fileIds?.length || folderIds?.length, ARCHIVE_CHOICES),
    z.strictObject({ folderId: id }),
    z.strictObject({ projectId: id }),
  ],
  ARCHIVE_CHOICES,
);
export type ArchiveRequest = z.output<typeof archiveRequest>;

export const archive = z.object({
  url: z.string().describe('It serves the ZIP, and needs no key.'),
  expiresIn: z.int(),
  fileCount: z.int(),
});
export type ArchiveGrant = z.output<typeof archive>;

export const folder = z
  .object({
    id,
    projectId: id,
    parentId: id.nullable().describe('Null at the top of the project.'),
    name: z.string(),
    path: z.string(),
    createdAt: timestamp,
  })
  .meta({ id: 'Folder' });
export type Folder = z.output<typeof folder>;

export const folderReply = z.object({ folder });

export const listedFolder = folder.extend({ hasSubfolders: z.boolean() }).meta({ id: 'ListedFolder' });
export type ListedFolder = z.output<typeof listedFolder>;

export const openedFolder = folderReply.extend({ ancestors: z.array(folder) });
export type OpenedFolder = z.output<typeof openedFolder>;

export const folderParams = z.object({ folderId: pathId });

export const folderFilter = projectQuery.extend({ parentId: pathId.optional(), q: search });
export type FolderFilter = z.output<typeof folderFilter>;

export const folderListQuery = pageQuery.extend({
  ...folderFilter.shape,
  order: z.enum(['asc', 'desc']).default('asc'),
});
export type FolderListQuery = z.output<typeof folderListQuery>;

export const newFolder = z.object({ projectId: id, path, belowId });
export type NewFolder = z.output<typeof newFolder>;

export const folderChange = z.object({
  name: path.optional(),
  parentPath: fileChange.shape.folderPath,
  belowId,
  expected,
});
export type FolderChange = z.output<typeof folderChange>;

/** Without a `folderId`, the top of the project. */
const uploadTarget = z.object({ projectId: id, folderId: id.optional() });

export const memberSession = newSession.extend(uploadTarget.shape);

export const memberUrlUpload = urlUpload.extend(uploadTarget.shape);

export const folderPaths = uploadTarget.extend({ paths: z.array(path).max(200) });
export type FolderPaths = z.output<typeof folderPaths>;

export const copySearch = uploadTarget.extend({
  files: z.array(z.object({ path, size: z.int().min(0) })).max(200),
});
export type CopySearch = z.output<typeof copySearch>;

export const foundCopy = z.object({
  folderId: id
    .nullish()
    .describe('Of the folder that the path ends in: null at the top, and absent if there is no such folder.'),
  isStored: z.boolean().describe('Whether a file of that name and size is there.'),
});
export type FoundCopy = z.output<typeof foundCopy>;

export const failedUploadQuery = pageQuery.extend(projectQuery.shape);
export type FailedUploadQuery = z.output<typeof failedUploadQuery>;

export const failedUpload = z
  .object({
    uploadId: id,
    projectId: id,
    originalName: z.string(),
    sizeBytes: z.int(),
    uploadedVia: z.enum(UPLOAD_SOURCES),
    failureReason: z.string(),
    failedAt: timestamp,
    retryableUntil: timestamp
      .nullable()
      .describe('Until when its bytes are kept for another scan; null if they are not.'),
  })
  .meta({ id: 'FailedUpload' });
export type FailedUpload = z.output<typeof failedUpload>;

export const quarantinedFile = fileRecord
  .pick({
    projectId: true,
    path: true,
    name: true,
    sizeBytes: true,
    sha256: true,
    isPublic: true,
    uploadedVia: true,
    createdAt: true,
  })
  .extend({ fileId: id, reason: z.string().describe('What the scanners found.'), quarantinedAt: timestamp })
  .meta({ id: 'QuarantinedFile' });
export type QuarantinedFile = z.output<typeof quarantinedFile>;
