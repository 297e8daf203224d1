import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { FastifyBaseLogger, FastifyContextConfig, FastifyInstance } from 'fastify';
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
  /** Null for the command line, and for an access token that was made there. */
  userId: string | null;
  /** Set when they act through an access token. */
  tokenId?: string;
  /** Set when it is an API key that acts. */
  apiKeyId?: string;
  /** A mail address, `token "<name>"`, `key "<name>"` or `command line`. */
  label: string;
  address: string | null;
}

/** A person in the dashboard, or an access token. */
export interface Member extends Actor {
  role: Role;
  /** The address of the person, or of the token's maker if it has one. */
  email: string | null;
  /** Whom mail to outsiders names: that address, or else the workspace. */
  publicName: string;
}

export function inScope(scope: Scope, row: { workspace_id: string; project_id: string }): boolean {
  return row.workspace_id === scope.workspaceId && (scope.projectIds?.includes(row.project_id) ?? true);
}

/** What these parameters name belongs to one project, and is only ever looked up within the caller's scope. */
const NAMES_PART_OF_A_PROJECT = /\/:(project|file|folder|upload|intake|erasure)Id\b/;

/** The one rule for callers who are limited to some projects: they may use these workspace routes. */
export function isPerProject({ url = '', config }: { url?: string; config?: FastifyContextConfig }): boolean {
  return config?.perProject ?? NAMES_PART_OF_A_PROJECT.test(url);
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
    /** Says that all it reads and changes lies within the caller's `projectIds`. See `isPerProject` for the default. */
    perProject?: boolean;
    /** Says that a person who is limited to some projects reaches only what is their own, and so admits them. */
    perPerson?: boolean;
    /** Refuses access tokens. */
    peopleOnly?: boolean;
    /** Stays open to the people of a suspended workspace. */
    whileSuspended?: boolean;
  }
}
