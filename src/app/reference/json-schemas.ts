import * as z from 'zod';
import { componentName, type Schema } from './openapi-types.ts';

/** Takes out what zod adds for exactness but a reader, or a client that must outlive this release, is better without. */
function tidy({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (jsonSchema.format) delete jsonSchema.pattern;
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  // Replies may gain members.
  if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
  delete jsonSchema.id;
}

/** Converts zod schemas, and gathers those that have an `id` as the document's named components. */
export class JsonSchemas {
  readonly components: Record<string, Schema> = {};

  /** `input` is what a client sends, where defaults make members optional; `output` is what it reads. */
  convert(schema: z.ZodType, io: 'input' | 'output'): Schema {
    // The wrapper makes zod give a reference even when the schema itself is the named one.
    const converted = z.toJSONSchema(z.object({ schema }), { io, override: tidy, unrepresentable: 'any' });
    const { properties, $defs = {} } = JSON.parse(JSON.stringify(converted), (key, value) =>
      key === '$ref' ? `#/components/schemas/${componentName(value)}` : value,
    ) as { properties: { schema: Schema }; $defs?: Record<string, Schema> };
    for (const [name, component] of Object.entries($defs)) {
      if (JSON.stringify(this.components[name] ?? component) !== JSON.stringify(component)) {
        throw new Error(`The schema ${name} has two shapes. Give its request and reply forms an id each.`);
      }
      this.components[name] = component;
    }
    return properties.schema;
  }
}
