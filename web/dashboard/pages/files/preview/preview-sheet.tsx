import { ChevronLeft, ChevronRight, Download } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { Button, formatBytes, IconButton, QueryBoundary, Sheet } from '../../../../ui/index.ts';
import { useWorkspaceQuery } from '../../../api/index.ts';
import { useAddress } from '../address.ts';
import { FileMenu } from '../browse/item-menus.tsx';
import { useFileActions } from '../use-file-actions.ts';
import { FileDetails } from './file-details.tsx';
import { FilePreview } from './file-preview.tsx';

const HAS_OWN_ARROWS = 'input, select, video, audio, pre, [role=menu], [tabindex="0"]:has(> img)';

export function PreviewSheet({ fileId, siblings }: { fileId: string; siblings: FileRecord[] }): ReactNode {
  const [, go] = useAddress();
  const { download } = useFileActions();
  const at = siblings.findIndex(({ id }) => id === fileId);
  const listed = siblings[at];
  const query = useWorkspaceQuery<{ file: FileRecord }>(`/files/${encodeURIComponent(fileId)}`, undefined, {
    placeholderData: listed && { file: listed },
  });
  const file = query.data?.file;

  const neighbour = (step: number): FileRecord | undefined => listed && siblings[at + step];
  const show = (step: number): void =>
    neighbour(step) && go({ fileId: neighbour(step)?.id }, { replace: true });
  const onKeyDown = useEffectEvent(({ key, target, altKey, metaKey }: KeyboardEvent) => {
    const isCovered = document.querySelectorAll('[role=dialog]').length > 1;
    if (isCovered || altKey || metaKey || (target instanceof Element && target.closest(HAS_OWN_ARROWS)))
      return;
    if (key === 'ArrowLeft' || key === 'ArrowRight') show(key === 'ArrowLeft' ? -1 : 1);
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <Sheet
      size="lg"
      title={file?.name ?? 'File'}
      description={file && `${formatBytes(file.sizeBytes)} · ${file.mimeType}`}
      onClose={() => go({ fileId: undefined })}
    >
      <QueryBoundary query={query}>
        {({ file }) => (
          <div className="space-y-4">
            <div className="flex items-center gap-2">
              <Button variant="primary" icon={Download} onClick={() => download(file)}>
                Download
              </Button>
              <FileMenu file={file} />
              <span className="flex-1" />
              {[-1, 1].map((step) => (
                <IconButton
                  key={step}
                  icon={step < 0 ? ChevronLeft : ChevronRight}
                  label={step < 0 ? 'Previous file' : 'Next file'}
                  variant="secondary"
                  aria-disabled={!neighbour(step)}
                  className="aria-disabled:opacity-40"
                  onClick={() => show(step)}
                />
              ))}
            </div>
            <FilePreview file={file} />
            <FileDetails file={file} />
          </div>
        )}
      </QueryBoundary>
    </Sheet>
  );
}
