import type { FileRecord } from '../../../../sdk/src/management.ts';
import { formatBytes } from '../../../contract/byte-sizes.ts';
import { printJson, printLine, printNote } from '../../terminal.ts';
import { pathInProject } from '../remote-folders.ts';
import { withManagement } from '../with-client.ts';
import { type SelectFlags, selectedFiles } from './select.ts';

export interface ListFlags extends SelectFlags {
  limit?: number;
}

export function listFiles(flags: ListFlags): Promise<void> {
  return withManagement(async ({ management, signal }) => {
    const items: FileRecord[] = [];
    let count = 0;
    for await (const file of selectedFiles(management, flags, signal)) {
      const facts = [file.id, file.createdAt.slice(0, 10), formatBytes(file.sizeBytes).padStart(9)];
      if (flags.json) items.push(file);
      else printLine([...facts, file.isPublic ? 'public ' : 'private', pathInProject(file)].join('  '));
      if (++count === flags.limit) break;
    }
    if (flags.json) printJson({ items });
    else if (count === 0) printNote('No file matches.');
  });
}
