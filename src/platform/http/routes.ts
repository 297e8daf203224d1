import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { FastifyBaseLogger, FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Limits } from '../../contract/plans.ts';
import type { Role, RolePermission } from '../../contract/roles.ts';
import type { KeyPermission } from '../../contract/schemas/keys.ts';

export type Routes = FastifyInstance<
  Server,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** What a caller may see. Anything outside it looks as if it did not exist. */
export interface Scope {
  workspaceId: string;
  /** Null or absent for every project of the workspace. */
  projectIds?: string[] | null;
}

export interface KeyCaller extends Scope {
  apiKeyId: string;
  name: string;
  permissions: KeyPermission[];
  limits: Limits;
}

/** Who makes a change, for the audit log. */
export interface Actor extends Scope {
  /** Null for the command line. */
  userId: string | null;
  /** A mail address, or `command line`. */
  label: string;
  address: string | null;
}

export interface Member extends Actor {
  userId: string;
  role: Role;
  isAdministrator: boolean;
}

export function inScope(scope: Scope, row: { workspace_id: string; project_id: string }): boolean {
  return row.workspace_id === scope.workspaceId && (scope.projectIds?.includes(row.project_id) ?? true);
}

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on key routes. */
    apiKey: KeyCaller;
    /** Set on workspace routes. */
    member: Member;
  }
  interface FastifyContextConfig {
    /** Any one of them admits a key. The first is the one that an error names. */
    keyPermissions?: [KeyPermission, ...KeyPermission[]];
    permission?: RolePermission;
  }
}
