export { type CallContext, postJson } from './browser/post-json.ts';
export { type UploadFileOptions, uploadFile } from './browser/upload-file.ts';
export { contentTypeOf } from './content-type.ts';
export { type ErrorCode, StowageError } from './error.ts';
export type { RetryNotice } from './retry.ts';
export type { Progress, UploadTarget } from './transfer/send-bytes.ts';
export type { CreatedSession, FileDeclaration } from './types.ts';
