import type { RouteOptions } from 'fastify';
import type { Settings } from '../../config/settings.ts';
import { packageVersion } from '../../platform/package-root.ts';
import { withDirectForm } from './direct-upload.ts';
import { edgeOperations } from './edge-operations.ts';
import { eventOperations } from './event-operations.ts';
import { JsonSchemas } from './json-schemas.ts';
import { eachOperation, type OpenApiDocument, type Operations } from './openapi-types.ts';
import { APPENDICES, DESCRIPTION, SECURITY_SCHEMES, TAGS } from './overview.ts';
import { routeOperation } from './route-operation.ts';

function apiOperations(routes: RouteOptions[], schemas: JsonSchemas): Operations {
  const paths: Operations = {};
  for (const route of routes) {
    const path = route.url.replace(/:(\w+)/g, '{$1}').replace(/\/$/, '');
    // Fastify adds a HEAD route for every GET.
    for (const method of [route.method]
      .flat()
      .filter((name) => name !== 'HEAD')
      .map((name) => name.toLowerCase())) {
      const operation = routeOperation(method, path, route, schemas);
      const isDirect = operation.operationId === 'directUpload';
      paths[path] = { ...paths[path], [method]: isDirect ? withDirectForm(operation, schemas) : operation };
    }
  }
  return paths;
}

/** The tags in use: those that we introduce, in reading order, and then any others. */
function tagsOf(...sections: Operations[]): OpenApiDocument['tags'] {
  const used = new Set(sections.flatMap(eachOperation).flatMap(({ operation }) => operation.tags ?? []));
  const introduced = TAGS.filter(({ name }) => used.delete(name));
  return [...introduced, ...[...used].map((name) => ({ name, description: `${name}.` }))];
}

function schemesOf(paths: Operations): typeof SECURITY_SCHEMES {
  const used = eachOperation(paths).flatMap(({ operation }) => operation.security ?? []);
  return Object.fromEntries(
    Object.entries(SECURITY_SCHEMES).filter(([name]) => used.some((way) => name in way)),
  );
}

export function buildDocument(routes: RouteOptions[], { publicUrl, cdnUrl }: Settings): OpenApiDocument {
  const schemas = new JsonSchemas();
  const paths = { ...apiOperations(routes, schemas), ...edgeOperations(cdnUrl, schemas) };
  const webhooks = eventOperations(schemas);
  return {
    openapi: '3.1.0',
    info: {
      title: 'Stowage API',
      version: packageVersion(),
      description: DESCRIPTION,
      license: { name: 'MIT', identifier: 'MIT' },
    },
    servers: [{ url: publicUrl }],
    tags: [...tagsOf(paths, webhooks), ...APPENDICES],
    paths,
    webhooks,
    components: { schemas: schemas.components, securitySchemes: schemesOf(paths) },
  };
}
