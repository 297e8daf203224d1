import * as z from 'zod';
import { normalizeExtension } from '../file-names.ts';
import { imagePresets } from '../images.ts';
import { normalizeOrigin } from '../origins.ts';
import { id, label, timestamp } from './common.ts';
import { expected } from './expected.ts';

export const origin = z
  .string()
  .max(300)
  .transform((typed, context): string => {
    const normal = normalizeOrigin(typed);
    if (normal === undefined) {
      const message = `${JSON.stringify(typed)} is not an origin. Give a scheme and a host with no wildcard, such as https://app.example.com`;
      context.addIssue({ code: 'custom', message });
    }
    return normal ?? typed;
  });

const extraExtension = z.string().transform((typed, context): string => {
  const extension = normalizeExtension(typed);
  if (extension === undefined) {
    const message = `${JSON.stringify(typed.slice(0, 40))} is not an extension. Give what follows a name's last dot, such as tif, or * for any name`;
    context.addIssue({ code: 'custom', message });
  }
  return extension ?? typed;
});

export const retentionDays = z.int().min(1).max(36_500).nullable();

export const DEFAULT_PUBLIC_CACHE_SECONDS = 300;
const CACHE_RANGE = 'Give a whole number of seconds from 0 to 31,536,000, which is a year';

export const newProject = z.object({
  name: label,
  uploadCorsOrigins: z
    .array(origin)
    .max(100, 'A project may allow at most 100 origins. Remove some')
    .optional(),
  extraExtensions: z
    .array(extraExtension)
    .max(200, 'A project may list at most 200 extensions. Give * for any name')
    .optional(),
  retentionDays: retentionDays.optional(),
  publicCacheSeconds: z.int(CACHE_RANGE).min(0, CACHE_RANGE).max(31_536_000, CACHE_RANGE).optional(),
  imagePresets: imagePresets.optional().describe('Replaces all the presets.'),
  stripPublicImages: z.boolean().optional(),
});
export type NewProject = z.output<typeof newProject>;

export const projectChange = newProject.partial().extend({ expected });
export type ProjectChange = z.output<typeof projectChange>;

export const project = z
  .object({
    id,
    workspaceId: id,
    name: z.string(),
    extraExtensions: z.array(z.string()).describe('Further extensions that it takes. `*` means any name.'),
    uploadCorsOrigins: z.array(z.string()),
    retentionDays: z.int().nullable(),
    publicCacheSeconds: z.int().describe('How long browsers and shared caches may keep its public files.'),
    imagePresets: imagePresets.describe('Image parameters by name. A public URL takes the name unsigned.'),
    stripPublicImages: z
      .boolean()
      .describe('Whether the public URL of a raster image serves a copy without metadata.'),
    createdAt: timestamp,
    updatedAt: timestamp,
  })
  .meta({ id: 'Project' });
export type Project = z.output<typeof project>;

export const projectReply = z.object({ project });
