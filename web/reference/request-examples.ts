/** The viewer would fill every optional member of a request with a made-up value, and then send them all for real. */
interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  minimum?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

interface Operation {
  requestBody?: { content: Record<string, { schema: Schema; example?: unknown }> };
}

export interface Described {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

function leastValue(schema: Schema, named: Record<string, Schema>): unknown {
  const { $ref, anyOf, oneOf, items, properties = {}, required = [] } = schema;
  const standIn = $ref ? named[$ref.slice($ref.lastIndexOf('/') + 1)] : (anyOf ?? oneOf)?.[0];
  if (standIn) return leastValue(standIn, named);
  switch ([schema.type].flat()[0]) {
    case 'object': {
      // `contentType` is optional only beside `correctType`.
      const needed = Object.entries(properties).filter(
        ([name]) => required.includes(name) || name === 'contentType',
      );
      return Object.fromEntries(needed.map(([name, member]) => [name, leastValue(member, named)]));
    }
    case 'array':
      return [leastValue(items ?? {}, named)];
    case 'boolean':
      return schema.const ?? false;
    case 'integer':
    case 'number':
      return schema.minimum ?? 1;
    default:
      return schema.const ?? schema.enum?.[0] ?? '';
  }
}

/** Gives each JSON request an example with only its required members, left blank. */
export function addRequestExamples({ paths, components }: Described): void {
  for (const { requestBody } of Object.values(paths).flatMap((methods) => Object.values(methods))) {
    const json = requestBody?.content['application/json'];
    if (json) json.example = leastValue(json.schema, components.schemas);
  }
}
