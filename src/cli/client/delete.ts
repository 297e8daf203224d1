import { printJson, printLine, printNote } from '../terminal.ts';
import { describeFailure, type Failure, withClient } from './with-client.ts';

interface Outcome {
  fileId: string;
  status: 'deleted' | 'failed';
  error?: Failure;
}

export function deleteFiles(fileIds: string[], flags: { json?: boolean }): Promise<void> {
  return withClient(async ({ stowage, signal }) => {
    const files: Outcome[] = [];
    for (const fileId of new Set(fileIds)) {
      const error = await stowage.deleteFile(fileId, { signal }).then(() => undefined, describeFailure);
      files.push({ fileId, status: error ? 'failed' : 'deleted', error });
      if (error) process.exitCode = 1;
      if (flags.json) continue;
      if (error) printNote(`Failed   ${fileId}: ${error.message}`);
      else printLine(`Deleted  ${fileId}`);
    }
    if (flags.json) printJson({ files });
  });
}
