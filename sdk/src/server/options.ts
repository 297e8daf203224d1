import type { TransferOptions } from '../transfer/send-bytes.ts';
import type { ImageParameters, Metadata, Variant } from '../types.ts';
import type { ConnectionOptions } from './connection.ts';

export interface StowageOptions extends ConnectionOptions {
  /** Where uploads go unless they say otherwise. Not needed if the key has one project and may read. */
  projectId?: string;
}

export interface CallOptions {
  signal?: AbortSignal;
}

export interface CreateOptions extends CallOptions {
  /** Default: a new one for each call, which covers the SDK's own retries. Pass yours to cover yours. */
  idempotencyKey?: string | null;
}

export interface FileOptions {
  projectId?: string;
  isPublic?: boolean;
  metadata?: Metadata;
  /** Corrects a missing or wrong type or extension, where it is clear what the file is, instead of refusing it. */
  correctType?: boolean;
  /** Works out `info` before the file is ready. */
  analyze?: boolean;
  /** Stores this transform of the image in its place. `{}` only removes its metadata. */
  transform?: ImageParameters;
}

export interface SessionRequest extends FileOptions {
  /** May hold a folder path. */
  filename: string;
  size: number;
  /** Default: the type of the name's extension. */
  contentType?: string;
  /** The hex SHA-256 that the stored bytes must have. */
  sha256?: string;
}

export interface UploadOptions extends Partial<Omit<SessionRequest, 'size'>>, TransferOptions {}

export interface UrlUploadOptions extends FileOptions, CreateOptions, Pick<SessionRequest, 'sha256'> {
  /** Default: the name that the other server gives, corrected. One that ends in `/` only names the folder. */
  filename?: string;
}

export interface AccessOptions extends CallOptions, ImageParameters {
  /** Seconds, from 60 to 604800. Default 300. */
  expiresIn?: number;
  /** Makes a browser save the file instead of showing it. */
  download?: boolean;
  variant?: Variant;
  /** Gives an expiring URL for a public file too. That of an original serves it as it was stored. */
  signed?: boolean;
}
