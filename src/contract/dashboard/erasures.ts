import * as z from 'zod';
import { id, pageQuery, pathId, timestamp } from '../schemas/common.ts';
import { metadata } from '../schemas/files.ts';

/** Strict, because a misspelt `dryRun` would otherwise erase for real. */
export const newErasure = z
  .strictObject({
    projectId: id,
    metadata: metadata
      .refine((pairs) => Object.keys(pairs).length > 0, 'Give at least one pair')
      .optional()
      .describe('Erases what has all of these pairs, exactly matched.'),
    folderPath: z.string().max(8192).optional().describe('Erases this folder and all that lies below it.'),
    dryRun: z.boolean().default(false).describe('Only counts.'),
  })
  .refine(
    (wanted) => (wanted.metadata === undefined) !== (wanted.folderPath === undefined),
    'Give either metadata or a folderPath',
  );
export type NewErasure = z.output<typeof newErasure>;

export const erasure = z
  .object({
    id,
    projectId: id,
    matchedBy: z.enum(['metadata', 'folderPath']).describe('The values themselves are not kept.'),
    dryRun: z.boolean(),
    status: z
      .enum(['running', 'done'])
      .describe('`done` once the files, their bytes and their names in the webhook log are all gone.'),
    fileCount: z.int(),
    uploadCount: z.int().describe('Unfinished and failed uploads.'),
    createdAt: timestamp,
    doneAt: timestamp.nullable(),
  })
  .meta({ id: 'Erasure' });
export type Erasure = z.output<typeof erasure>;

export const erasureReply = z.object({ erasure });
export const erasureParams = z.object({ erasureId: pathId });
export const erasureQuery = pageQuery.extend({ projectId: pathId });
export type ErasureQuery = z.output<typeof erasureQuery>;
