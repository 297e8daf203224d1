/** The projects that a member, an invitation or a token is limited to. Null stands for the whole workspace. */
import { invalid } from '../../../contract/errors.ts';
import type { Role } from '../../../contract/roles.ts';
import { fromJson, type Json, toJson } from '../../../platform/database/codec.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { Scope } from '../../../platform/http/routes.ts';
import { getProject } from '../../projects/index.ts';

export type ProjectLimit = string[] | null;

export function readLimit(stored: Json<string[]> | null): ProjectLimit {
  return stored && fromJson(stored);
}

export function storedLimit(limit: ProjectLimit): Json<string[]> | null {
  return limit && toJson(limit);
}

/** What both allow. */
export function narrowerLimit(one: ProjectLimit, other: ProjectLimit): ProjectLimit {
  return one && other ? one.filter((id) => other.includes(id)) : (one ?? other);
}

/** A project in `kept` may have been deleted since it was chosen. */
export async function checkedLimit(
  db: Executor,
  scope: Scope,
  { role, projectIds }: { role: Role; projectIds?: ProjectLimit },
  kept: ProjectLimit = null,
): Promise<ProjectLimit> {
  if (!projectIds) return null;
  if (role === 'owner')
    throw invalid('projectIds', 'An owner cannot be limited to some projects. Choose another role.');
  for (const id of projectIds) if (!kept?.includes(id)) await getProject(db, scope, id);
  return [...new Set(projectIds)].sort();
}

/** For the audit log and mail. */
export function describeLimit(limit: ProjectLimit): string {
  if (limit === null) return 'all projects';
  return limit.length === 1 ? '1 project' : `${limit.length} projects`;
}
