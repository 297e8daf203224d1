export { StowageError } from './error.ts';
export { type ManagementOptions, StowageManagement } from './management/client.ts';
export type { Listing } from './management/routes.ts';
export type * from './management/types.ts';
export type { FileRecord } from './types.ts';
