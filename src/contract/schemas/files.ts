import * as z from 'zod';
import { fileInfo, imageQuery } from '../images.ts';
import { id, pathId, timestamp } from './common.ts';

export const UPLOAD_SOURCES = ['api', 'dashboard', 'intake'] as const;
export type UploadSource = (typeof UPLOAD_SOURCES)[number];

export const VARIANTS = ['original', 'thumb_64', 'thumb_160', 'thumb_320'] as const;
export type Variant = (typeof VARIANTS)[number];

export const MAX_METADATA_PAIRS = 20;
const MAX_METADATA_BYTES = 4096;

export type Metadata = Record<string, string>;
const storedMetadata = z.record(z.string(), z.string());

export const metadata = storedMetadata
  .refine((pairs) => Object.keys(pairs).length <= MAX_METADATA_PAIRS, 'At most 20 pairs are allowed')
  .refine(
    (pairs) => new TextEncoder().encode(Object.entries(pairs).flat().join('')).length <= MAX_METADATA_BYTES,
    'Keys and values may take at most 4,096 bytes together',
  )
  .describe('Up to 20 string pairs and 4 kB of your own, returned with the file.');

export const fileObject = z
  .object({
    fileId: id,
    projectId: id,
    path: z.string().describe('`projects/<project>/files/<file>/<folders>/<name>`'),
    name: z.string(),
    mimeType: z.string(),
    sizeBytes: z.int(),
    url: z.string().describe('Signed and good for an hour, or the public URL of a public file.'),
    urlExpiresAt: timestamp.nullable(),
    isPublic: z.boolean(),
    partlyScanned: z
      .literal(true)
      .optional()
      .describe('Present when the file has parts that no scanner is known to have looked into.'),
    metadata: storedMetadata.optional().describe('Present when the upload had any.'),
    info: fileInfo.optional().describe('Present once it has been worked out, as by `analyze`.'),
  })
  .meta({ id: 'FileObject' });
export type FileObject = z.output<typeof fileObject>;

export const fileRecord = z
  .object({
    id,
    workspaceId: id,
    projectId: id,
    name: z.string(),
    originalName: z.string().describe('The name as uploaded, with its folders.'),
    path: z.string(),
    mimeType: z.string().describe('The canonical type of the extension.'),
    sizeBytes: z.int(),
    sha256: z.string(),
    category: z.enum(['image', 'document', 'video', 'audio', 'archive', 'code', 'other']),
    status: z.literal('COMPLETED'),
    isPublic: z.boolean(),
    publicUrl: z.string().nullable(),
    uploadedVia: z.enum(UPLOAD_SOURCES),
    scannedBy: z.array(z.string()).describe('The scanners that cleared it: `builtin`, `clamav`.'),
    partlyScanned: z
      .boolean()
      .nullable()
      .describe(
        'Whether it has parts that no scanner is known to have looked into, such as an encrypted entry. Null if it was stored before this was recorded.',
      ),
    metadata: storedMetadata.optional().describe('Present when the upload had any.'),
    info: fileInfo.optional().describe('Present once it has been worked out, as by `analyze`.'),
    createdAt: timestamp,
    updatedAt: timestamp,
  })
  .meta({ id: 'FileRecord' });
export type FileRecord = z.output<typeof fileRecord>;

export const fileParams = z.object({ fileId: pathId });

export const accessQuery = z.object({
  expiresIn: z.coerce
    .number()
    .int()
    .min(60)
    .max(604_800)
    .default(300)
    .describe('Seconds that the URL works.'),
  download: z.enum(['true', 'false']).default('false').describe('Save the file rather than show it.'),
  variant: z.enum(VARIANTS).default('original'),
  signed: z
    .enum(['true', 'false'])
    .default('false')
    .describe('Give an expiring URL for a public file too. That of an original serves it as it was stored.'),
  ...imageQuery.shape,
});
export type AccessQuery = z.output<typeof accessQuery>;

export const access = z
  .object({
    url: z.string(),
    accessType: z.enum(['cdn', 'cdn_public']),
    expiresIn: z.int().nullable().describe('Null for a public file.'),
    variant: z.enum(VARIANTS),
    download: z.boolean(),
  })
  .meta({ id: 'Access' });
export type Access = z.output<typeof access>;
