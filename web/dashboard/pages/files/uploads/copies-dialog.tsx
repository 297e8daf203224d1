import type { ReactNode } from 'react';
import { Button, Dialog, formatCount, plural } from '../../../../ui/index.ts';
import type { CopyQuestion } from './workspace-uploads.ts';

const MOST_NAMED = 5;

export function CopiesDialog({ paths, pickedCount, answer }: CopyQuestion): ReactNode {
  const isOne = paths.length === 1;
  const others = pickedCount - paths.length;
  const footer = (
    <>
      <Button onClick={() => answer('cancel')}>Cancel</Button>
      <Button onClick={() => answer('keep-both')}>Keep both</Button>
      <Button variant="primary" onClick={() => answer('skip')}>
        Skip {isOne ? 'it' : 'them'}
      </Button>
    </>
  );
  return (
    <Dialog
      persistent
      size="sm"
      title={`${plural(paths.length, 'file')} ${isOne ? 'is' : 'are'} here already`}
      description={`A file with the same name and size is in the same folder, or on its way there.${others > 0 ? ` Whether you skip or keep, ${plural(others, 'other file')} will be uploaded.` : ''}`}
      footer={footer}
      onClose={() => answer('cancel')}
    >
      <ul className="space-y-1 rounded-lg bg-sunken px-3 py-2 wrap-anywhere">
        {[...new Set(paths.slice(0, MOST_NAMED))].map((path) => (
          <li key={path}>{path}</li>
        ))}
        {paths.length > MOST_NAMED && (
          <li className="text-muted">And {formatCount(paths.length - MOST_NAMED)} more</li>
        )}
      </ul>
    </Dialog>
  );
}
