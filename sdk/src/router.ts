export { originalRequest, toExpressHandler, toFastifyPlugin, toNodeHandler } from './router/adapters.ts';
export { UploadError } from './router/errors.ts';
export {
  type AnyRouter,
  type DeclaredFile,
  type InputSchema,
  type Route,
  type RouteFailure,
  type RouteInput,
  type RouteMetadata,
  type RouteName,
  type RouteResult,
  route,
  type UploadFailure,
} from './router/route.ts';
export { createUploadRouter, type RouterOptions, type UploadRouter } from './router/upload-router.ts';
export type { ReadyFile } from './types.ts';
