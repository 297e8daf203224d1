import { Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import {
  Banner,
  Button,
  CopyButton,
  CopyField,
  DetailList,
  formatCount,
  formatDateTime,
  Menu,
  MenuItem,
  Switch,
} from '../../../../ui/index.ts';
import { useFileInfo, useProjects, useWorkspace } from '../../../api/index.ts';
import { NO_FILTERS } from '../address.ts';
import { AddressLink } from '../address-link.tsx';
import { withPair } from '../browse/metadata-filter.tsx';
import { only } from '../chosen.ts';
import { SOURCE_LABELS } from '../labels.ts';
import { useLibrary } from '../library-context.ts';
import { PartlyScannedNotice } from '../partly-scanned.tsx';
import { folderPathOf } from '../paths.ts';
import { LINK_LIVES, type LinkLife, useFileActions } from '../use-file-actions.ts';
import { FileHistory } from './file-history.tsx';

const SCANNER_LABELS: Record<string, string> = { builtin: 'Built-in checks', clamav: 'ClamAV' };

function Copyable({ value, label }: { value: string; label: string }): ReactNode {
  return (
    <span className="-my-1.5 flex items-center justify-between gap-2">
      <span className="font-mono text-[0.8125rem]">{value}</span>
      <CopyButton value={value} label={label} />
    </span>
  );
}

function LocationNote({ file }: { file: FileRecord }): ReactNode {
  // A link can open a file over another project's list.
  const project = useProjects().data?.find(({ id }) => id === file.projectId);
  if (!useFileInfo(file).hasLocation) return null;
  if (file.isPublic && project?.stripPublicImages && file.category === 'image')
    return <Banner>The public link serves a copy without the location. The original still has it.</Banner>;
  return (
    <Banner tone="warning">
      Anyone with {file.isPublic ? 'the public link' : 'a signed link'} can read where this was taken.
    </Banner>
  );
}

function Sharing({ file }: { file: FileRecord }): ReactNode {
  const { canManage } = useLibrary();
  const { setPublic, copyLink } = useFileActions();
  const description = file.isPublic
    ? 'Anyone with the link can read this file.'
    : 'Only a signed link, which expires, can read this file.';
  return (
    <div className="space-y-3 rounded-xl border p-4">
      {canManage ? (
        <Switch
          label="Public"
          description={description}
          checked={file.isPublic}
          onChange={(on) => setPublic(only(file), on)}
        />
      ) : (
        <p>{description}</p>
      )}
      {file.publicUrl ? (
        <CopyField label="Public link" value={file.publicUrl} />
      ) : (
        <Menu
          align="start"
          trigger={
            <Button size="sm" icon={Link2}>
              Copy a signed link
            </Button>
          }
        >
          {Object.entries(LINK_LIVES).map(([life, label]) => (
            <MenuItem key={life} onSelect={() => copyLink(file, life as LinkLife)}>
              For {label}
            </MenuItem>
          ))}
        </Menu>
      )}
      <LocationNote file={file} />
    </div>
  );
}

export function FileDetails({ file }: { file: FileRecord }): ReactNode {
  const seesHistory = useWorkspace().can('audit:view');
  const metadata = Object.entries(file.metadata ?? {}).map(([key, value]) => (
    <p key={key}>
      <span className="inline-code">{key}</span>{' '}
      {value && (
        <AddressLink
          className="link"
          title="Show all the files that have this"
          change={{ ...NO_FILTERS, ...withPair({ key, value }) }}
        >
          {value}
        </AddressLink>
      )}
    </p>
  ));
  return (
    <>
      <PartlyScannedNotice file={file} />
      <Sharing file={file} />
      <DetailList
        items={[
          { label: 'Folder', value: folderPathOf(file) || 'The top of the project' },
          { label: 'Size', value: `${formatCount(file.sizeBytes)} bytes` },
          {
            label: 'Uploaded',
            value: `${formatDateTime(file.createdAt)} · ${SOURCE_LABELS[file.uploadedVia]}`,
          },
          { label: 'Uploaded as', value: file.originalName },
          {
            label: 'Scanned by',
            value: file.scannedBy.map((name) => SCANNER_LABELS[name] ?? name).join(', '),
          },
          ...(metadata.length > 0 ? [{ label: 'Metadata', value: metadata }] : []),
          { label: 'File ID', value: <Copyable value={file.id} label="Copy the file ID" /> },
          { label: 'SHA-256', value: <Copyable value={file.sha256} label="Copy the digest" /> },
        ]}
      />
      {seesHistory && <FileHistory fileId={file.id} />}
    </>
  );
}
