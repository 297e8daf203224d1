import * as z from 'zod';
import { imageParameters } from '../images.ts';
import { parseUrl } from '../origins.ts';
import { id, pathId, timestamp } from './common.ts';
import { fileObject, metadata } from './files.ts';

export const SESSION_STATUSES = [
  'PENDING',
  'UPLOADING',
  'PROCESSING',
  'COMPLETED',
  'FAILED',
  'CANCELLED',
] as const;
export type SessionStatus = (typeof SESSION_STATUSES)[number];

export type FailureKind =
  'expired' | 'content_mismatch' | 'malware' | 'scan_failed' | 'storage_error' | 'fetch_failed';

export const MAX_DIRECT_FILES = 10;

/** What every way in says about a file before its bytes are sent. */
export const declaredFile = z.object({
  filename: z.string().describe('A name with a supported extension. `/` makes folders.'),
  contentType: z
    .string()
    .max(255)
    .optional()
    .describe('The type of the extension, or one of its aliases. Required without `correctType`.'),
  correctType: z
    .boolean()
    .optional()
    .describe(
      'Correct a missing or wrong type or extension, where it is clear what the file is, instead of refusing it.',
    ),
  size: z
    .int()
    .positive('Give 1 byte or more: an empty file cannot be uploaded')
    .describe('The exact number of bytes.'),
});

/** The steps of processing that an upload may ask for. */
export const mediaOptions = z.object({
  analyze: z.boolean().optional().describe('Work out `info` before the file is COMPLETED.'),
  transform: imageParameters
    .optional()
    .describe('Store this transform of the image in its place. `{}` only removes its metadata.'),
});

export const newSession = declaredFile
  .extend({
    projectId: id,
    isPublic: z.boolean().default(false),
    metadata: metadata.optional(),
    ...mediaOptions.shape,
    sha256: z
      .string()
      .regex(/^[\da-fA-F]{64}$/, 'Expected 64 hexadecimal digits')
      .toLowerCase()
      .optional()
      .describe('Bytes with another digest are refused.'),
  })
  .meta({ id: 'NewSession' });
export type NewSession = z.output<typeof newSession>;

export const urlUpload = newSession
  .omit({ contentType: true, size: true })
  .extend({
    url: z
      .string()
      .trim()
      .max(8192, { abort: true })
      .refine(
        (text) => /^https?:\/\/\P{Cc}+$/iu.test(text) && parseUrl(text),
        'Give a whole URL that starts with https:// or http://',
      )
      .describe(
        'A user name and password in it are sent as Basic authentication. It is forgotten after the fetch.',
      ),
    filename: z
      .string()
      .optional()
      .describe(
        "If it is left out, or is only folders ending in `/`, the name comes from `Content-Disposition` or the URL's path, and is corrected.",
      ),
  })
  .meta({ id: 'UrlUpload' });
export type UrlUpload = z.output<typeof urlUpload>;

export const createdSession = z
  .object({
    uploadId: id,
    fileId: id,
    uploadUrl: z.string().describe('PUT the bytes here, with the declared `Content-Type`.'),
    resumableUrl: z.string().describe('A tus 1.0 upload URL for the same session.'),
    expiresIn: z.int().describe('Seconds in which the upload must start.'),
  })
  .meta({ id: 'CreatedSession' });
export type CreatedSession = z.output<typeof createdSession>;

export const storedBytes = z.object({ uploadId: id, sizeBytes: z.int() }).meta({ id: 'StoredBytes' });
export type StoredBytes = z.output<typeof storedBytes>;

export const uploadReference = z.object({ uploadId: id });
export const uploadParams = z.object({ uploadId: pathId });

export const completion = z
  .object({ fileId: id, status: z.literal('processing') })
  .meta({ id: 'Completion' });
export type Completion = z.output<typeof completion>;

export const acceptedUpload = completion.extend({ uploadId: id }).meta({ id: 'AcceptedUpload' });
export type AcceptedUpload = z.output<typeof acceptedUpload>;

export const directReply = z.union([acceptedUpload, z.object({ files: z.array(acceptedUpload) })]);
export type DirectReply = z.output<typeof directReply>;

/** The text parts of a direct upload, once `metadata` and `transform` have been read as JSON. */
export const directFields = z.object({
  projectId: id,
  filename: z.string().optional(),
  isPublic: z.stringbool({ truthy: ['true'], falsy: ['false'] }).default(false),
  metadata: metadata.optional(),
  correctType: z.stringbool({ truthy: ['true'], falsy: ['false'] }).optional(),
  analyze: z.stringbool({ truthy: ['true'], falsy: ['false'] }).optional(),
  transform: imageParameters.optional(),
});
export type DirectFields = z.output<typeof directFields>;

export const idempotencyHeaders = z.looseObject({
  'idempotency-key': z
    .string()
    .min(1)
    .max(255)
    .optional()
    .describe('Repeating a request with the same key within 24 hours gives its first success again.'),
});

export const uploadSession = z
  .object({
    id,
    workspaceId: id,
    projectId: id,
    fileId: id,
    status: z.enum(SESSION_STATUSES),
    expectedSize: z.int().describe('0 until an upload from a URL has been fetched.'),
    expectedMime: z.string(),
    expiresAt: timestamp,
    completedAt: timestamp.nullable(),
    failureReason: z
      .string()
      .nullable()
      .describe(
        '`<kind>: <sentence>`. Kinds: expired, content_mismatch, malware, scan_failed, storage_error, fetch_failed.',
      ),
    createdAt: timestamp,
  })
  .meta({ id: 'UploadSession' });
export type UploadSession = z.output<typeof uploadSession>;

export const sessionReply = z.object({
  session: uploadSession,
  file: fileObject.optional().describe('Present once the session is COMPLETED, until the file is deleted.'),
});
export type SessionReply = z.output<typeof sessionReply>;
