import * as z from 'zod';
import { newProject, type Project } from '../schemas/projects.ts';
import type { StoredTotals } from './usage.ts';

export const oneOrigin = z.object({ origin: newProject.shape.uploadCorsOrigins.unwrap().element });

export type ProjectSummary = Project & StoredTotals & { refusedOrigins: RefusedOrigin[] };

/** An origin whose browser upload was refused in the last week, and which is still not allowed. */
export interface RefusedOrigin {
  origin: string;
  lastSeenAt: string;
}
