import type { FastifySchema, RouteOptions } from 'fastify';
import * as z from 'zod';
import type { ErrorCode } from '../../contract/errors.ts';
import { errorBody } from '../../contract/schemas/common.ts';
import { DESCRIPTIONS } from './descriptions.ts';
import { errorReplies } from './error-replies.ts';
import type { JsonSchemas } from './json-schemas.ts';
import type { Operation, Parameter, Reply, Schema } from './openapi-types.ts';

/** What a route's `schema` holds when the route is in the document. */
interface DocumentedSchema extends FastifySchema {
  params?: z.ZodType;
  querystring?: z.ZodType;
  headers?: z.ZodType;
  body?: z.ZodType;
  response?: Record<string, z.ZodType>;
}

const SUCCESSES: Record<string, string> = {
  201: 'Created.',
  202: 'Accepted. The work goes on in the background.',
  204: 'Done. There is no body.',
  302: 'The `Location` header has the URL.',
};

const RATE_HEADERS = {
  RateLimit: {
    description: 'When the plan sets a rate: what is left (`r`), and seconds until there is more (`t`).',
    schema: { type: 'string' },
  },
  'RateLimit-Policy': {
    description: 'The quota (`q`), and its window in seconds (`w`).',
    schema: { type: 'string' },
  },
};

function titleCase(header: string): string {
  return header.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

function parametersOf(path: string, schema: DocumentedSchema, schemas: JsonSchemas): Parameter[] {
  const membersOf = (object: z.ZodType | undefined): Schema =>
    object ? schemas.convert(object, 'input') : {};
  const { properties: declared = {} } = membersOf(schema.params);
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']): Parameter => {
    const fallback = name.endsWith('Id') ? { type: 'string', format: 'uuid' } : { type: 'string' };
    return { name, in: 'path', required: true, schema: declared[name] ?? fallback };
  });
  const listed = (place: 'query' | 'header', { properties = {}, required = [] }: Schema): Parameter[] =>
    Object.entries(properties).map(([name, { description, ...member }]) => ({
      name: place === 'header' ? titleCase(name) : name,
      in: place,
      required: required.includes(name),
      description,
      schema: member,
    }));
  return [
    ...inPath,
    ...listed('query', membersOf(schema.querystring)),
    ...listed('header', membersOf(schema.headers)),
  ];
}

function securityOf({ config }: RouteOptions, schema: DocumentedSchema): NonNullable<Operation['security']> {
  if (config?.keyPermissions) return config.keyPermissions.map((permission) => ({ apiKey: [permission] }));
  if (config?.permission) {
    const needs = [config.permission];
    return config.peopleOnly ? [{ session: needs }] : [{ accessToken: needs }, { session: needs }];
  }
  return schema.security ?? [];
}

function createsSessions(method: string, path: string): boolean {
  return method === 'post' && /\/uploads\/(session|direct|url)$/.test(path);
}

function errorsOf(method: string, path: string, isOpen: boolean): ErrorCode[] {
  const isWrite = method !== 'get';
  const conditions: [boolean, ...ErrorCode[]][] = [
    [isWrite || !isOpen, 'UNAUTHORIZED'],
    [isWrite || path.includes('{'), 'NOT_FOUND'],
    [isWrite, 'INVALID_STATE', 'PAYLOAD_TOO_LARGE'],
    [path.startsWith('/api/v1/intake/') || (isWrite && path.includes('/uploads/')), 'EXPIRED'],
    // A visitor's sessions close with the submission.
    [path.startsWith('/api/v1/intake/{slug}/uploads/'), 'INVALID_STATE'],
    [createsSessions(method, path), 'QUOTA_EXCEEDED', 'UPLOAD_ABUSE_DETECTED'],
    [path.endsWith('/uploads/failed/{uploadId}/retry'), 'QUOTA_EXCEEDED'],
  ];
  return conditions.flatMap(([applies, ...codes]) => (applies ? codes : []));
}

/** The operation of a mounted route, from the schemas that validate it and the config that guards it. */
export function routeOperation(
  method: string,
  path: string,
  route: RouteOptions,
  schemas: JsonSchemas,
): Operation {
  const schema = route.schema as DocumentedSchema;
  const { operationId, summary, description, tags, body } = schema;
  const security = securityOf(route, schema);
  const successes = Object.entries(schema.response ?? {})
    .filter(([status]) => /^[23]\d\d$/.test(status))
    .map(([status, reply]): [string, Reply] => [
      status,
      {
        description: SUCCESSES[status] ?? 'Success.',
        headers: createsSessions(method, path) ? RATE_HEADERS : undefined,
        content: ['204', '302'].includes(status)
          ? undefined
          : { 'application/json': { schema: schemas.convert(reply, 'output') } },
      },
    ]);
  if (schema.produces) {
    const content = Object.fromEntries(
      schema.produces.map((type) => [type, { schema: { type: 'string', contentMediaType: type } }]),
    );
    successes.push(['200', { description: 'The file.', content }]);
  }
  const errors = errorReplies(
    errorsOf(method, path, security.length === 0),
    schemas.convert(errorBody, 'output'),
  );
  return {
    operationId,
    summary,
    description: description ?? DESCRIPTIONS[operationId ?? ''],
    tags,
    security,
    parameters: parametersOf(path, schema, schemas),
    requestBody: body && {
      required: !z.safeParse(body, undefined).success,
      content: { 'application/json': { schema: schemas.convert(body, 'input') } },
    },
    responses: { ...Object.fromEntries(successes), ...errors },
  };
}
