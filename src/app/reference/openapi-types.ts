// The parts of OpenAPI 3.1 that our document uses.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  examples?: unknown[];
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  pattern?: string;
  contentMediaType?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export type Content = Record<string, { schema: Schema }>;

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header';
  required?: boolean;
  description?: string;
  schema: Schema;
}

export interface Reply {
  description: string;
  headers?: Record<string, { description?: string; schema: Schema }>;
  content?: Content;
}

export interface Operation {
  operationId?: string;
  summary?: string;
  description?: string;
  tags?: readonly string[];
  servers?: { url: string; description?: string }[];
  security?: readonly Record<string, readonly string[]>[];
  parameters?: Parameter[];
  requestBody?: { required?: boolean; content: Content };
  responses: Record<string, Reply>;
}

/** Operations by path, or by event type, and then by method. */
export type Operations = Record<string, Record<string, Operation>>;

export interface OpenApiDocument {
  openapi: string;
  info: {
    title: string;
    version: string;
    description: string;
    license: { name: string; identifier: string };
  };
  servers: { url: string }[];
  tags: { name: string; description: string }[];
  paths: Operations;
  webhooks: Operations;
  components: {
    schemas: Record<string, Schema>;
    securitySchemes: Record<string, { type: string; description: string } & Record<string, string>>;
  };
}

export function componentName(reference: string): string {
  return reference.slice(reference.lastIndexOf('/') + 1);
}

/** The schema that a `$ref` names, with what stands beside the `$ref` on top. */
export function resolve({ $ref, ...rest }: Schema, document: OpenApiDocument): Schema {
  return $ref
    ? { ...resolve(document.components.schemas[componentName($ref)] ?? {}, document), ...rest }
    : rest;
}

/** The shapes that a value may take: one, unless the schema is a union. */
export function alternatives(schema: Schema, document: OpenApiDocument): Schema[] {
  const { anyOf, oneOf, ...own } = resolve(schema, document);
  const union = anyOf ?? oneOf ?? (Array.isArray(own.type) ? own.type.map((type) => ({ type })) : undefined);
  return (
    union?.flatMap((member) => alternatives(member, document).map((shape) => ({ ...own, ...shape }))) ?? [own]
  );
}

export function eachOperation(
  operations: Operations,
): { name: string; method: string; operation: Operation }[] {
  return Object.entries(operations).flatMap(([name, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ name, method, operation })),
  );
}
