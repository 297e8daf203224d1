import { ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileRecord } from '../../../../src/contract/schemas/files.ts';
import { Banner } from '../../../ui/index.ts';

/** A line of its own under the name, so that it takes no room from the name on a phone. */
export function PartlyScannedMark({ file }: { file: FileRecord }): ReactNode {
  if (!file.partlyScanned) return null;
  return (
    <p className="flex items-center gap-1 text-xs font-medium text-warning">
      <ShieldAlert className="size-3" aria-hidden="true" />
      Partly scanned
    </p>
  );
}

export function PartlyScannedNotice({ file }: { file: FileRecord }): ReactNode {
  if (!file.partlyScanned) return null;
  return (
    <Banner tone="warning" title="Partly scanned">
      No malware was found, but some of what is inside may not have been seen. It is encrypted, damaged, too
      large or too deeply nested to unpack, or in a format that could not be checked. Open it only if you
      trust the sender.
    </Banner>
  );
}
