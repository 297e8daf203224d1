import type { SchemaEditor } from './schema-editor.ts';

export async function up(_schema: SchemaEditor): Promise<void> {}
