import { sql } from 'kysely';
import type { SchemaEditor } from './schema-editor.ts';

export async function up(schema: SchemaEditor): Promise<void> {
  await schema.addColumn('projects', 'image_presets', 'text?');
  await schema.addColumn('projects', 'strip_public_images', 'integer');
  await schema.addColumn('upload_sessions', 'wants_info', 'integer');
  await schema.addColumn('upload_sessions', 'transform', 'text?');
  await schema.addColumn('files', 'info', 'text?');

  await schema.createTable(
    'derivatives',
    {
      file_id: 'text',
      recipe: 'text',
      workspace_id: 'text',
      blob_key: 'text?',
      size_bytes: 'integer',
      sha256: 'text?',
      extension: 'text',
      refusal: 'text?',
      used_at: 'integer',
    },
    ['file_id', 'recipe'],
  );
  await schema.createIndex('derivatives_by_use', 'derivatives', ['workspace_id', 'used_at']);
  // The side of `thumb_160` is 160. Failures are left behind, since more images can now be decoded.
  const side = sql`substr(thumbnails.variant, 7)`;
  await sql`
    insert into derivatives (file_id, recipe, workspace_id, blob_key, size_bytes, sha256, extension, used_at)
    select files.id, 'width=' || ${side} || '&height=' || ${side} || '&format=webp&still=true', files.workspace_id,
      thumbnails.blob_key, thumbnails.size_bytes, thumbnails.sha256, 'webp', thumbnails.created_at
    from thumbnails join files on files.id = thumbnails.file_id
    where thumbnails.blob_key is not null`.execute(schema.tx.query);
  await sql`drop table thumbnails`.execute(schema.tx.query);
}
