export { type CallContext, postJson } from './browser/post-json.ts';
export {
  createUploadClient,
  type RouteItem,
  type RouteQueue,
  type RouteTarget,
  RouteUploadError,
  type RouteUploadOptions,
  type UploadClient,
  type UploadClientOptions,
} from './browser/upload-client.ts';
export { type UploadFileOptions, uploadFile } from './browser/upload-file.ts';
export { contentTypeOf } from './content-type.ts';
export { type ErrorCode, StowageError } from './error.ts';
export { isUnsent } from './queue/item-rules.ts';
export type * from './queue/types.ts';
export { UploadQueue } from './queue/upload-queue.ts';
export type { RetryNotice } from './retry.ts';
export type { AnyRouter, RouteFailure, RouteInput, RouteName, RouteResult } from './router/route.ts';
export type { RouteSession } from './router/route-uploads.ts';
export { acceptOf, type FileFault, faultOf, type RouteRules, typeNamesOf } from './router/rules.ts';
export type { Progress, UploadTarget } from './transfer/send-bytes.ts';
export type { CreatedSession, FileDeclaration } from './types.ts';
