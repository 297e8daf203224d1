import * as z from 'zod';
import { ERROR_STATUS, type ErrorCode } from '../errors.ts';

export const id = z.guid('Give an ID, which is a UUID').toLowerCase();

/** An id in a path is not validated: whatever names nothing is a 404. */
export const pathId = z.string().toLowerCase().meta({ format: 'uuid' });

export const timestamp = z.iso.datetime();

/** A name that a person gives to a workspace, project or key. */
export const label = z
  .string()
  .trim()
  .min(1, 'Give it a name')
  .max(100)
  .refine((text) => !/[\p{Cc}\u202a-\u202e\u2066-\u2069]/u.test(text), 'Control characters are not allowed');

export const success = z.object({ success: z.literal(true) }).meta({ id: 'Success' });

export const counted = z.object({ count: z.int() });

export const errorBody = z
  .looseObject({
    error: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
    message: z.string().describe('The cause, and what to do.'),
    requestId: z.string().describe('Also in the `X-Request-Id` header and the server log.'),
    details: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
  })
  .meta({ id: 'Error' });

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z.string().max(4096).optional(),
});
export type PageQuery = z.output<typeof pageQuery>;

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodType<Page<z.output<Item>>, Page<z.output<Item>>> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() }) as z.ZodType<
    Page<z.output<Item>>,
    Page<z.output<Item>>
  >;
}
