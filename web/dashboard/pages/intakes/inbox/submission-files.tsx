import { Link } from '@tanstack/react-router';
import { Download, File } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import type { SubmissionFile } from '../../../../../src/contract/intakes/visitor.ts';
import type { Access } from '../../../../../src/contract/schemas/files.ts';
import { Badge, formatBytes, IconButton, toast } from '../../../../ui/index.ts';
import { useWorkspace } from '../../../api/index.ts';
import { FileVerdict } from '../review/review-badges.tsx';
import { PreviewButton } from './preview-button.tsx';

function FileRow({ intake, file }: { intake: Intake; file: SubmissionFile }): ReactNode {
  const { api } = useWorkspace();
  const { workspaceId, projectId } = intake;
  const { fileId, name, status } = file;
  async function download(): Promise<void> {
    const { access } = await api.get<{ access: Access }>(`/files/${fileId}/access`, {
      download: true,
      signed: true,
    });
    Object.assign(document.createElement('a'), { href: access.url, download: '' }).click();
  }
  return (
    <li className="flex items-center gap-3 px-3 py-2">
      {status === 'COMPLETED' && fileId ? (
        <PreviewButton file={{ id: fileId, name, sizeBytes: file.sizeBytes }} />
      ) : (
        <File className="mx-3.5 text-muted" aria-hidden="true" />
      )}
      <div className="min-w-0 flex-1 wrap-anywhere">
        {status === 'COMPLETED' ? (
          <Link
            to="/w/$workspaceId/files"
            params={{ workspaceId }}
            search={{ projectId, fileId }}
            className="font-medium hover:underline"
          >
            {name}
          </Link>
        ) : (
          name
        )}
        <p className="text-[0.8125rem] text-muted">
          {file.failureReason?.replace(/^\w+: /, '') ?? formatBytes(file.sizeBytes)}
        </p>
        <FileVerdict file={file} />
      </div>
      {status === 'COMPLETED' ? (
        <IconButton
          icon={Download}
          label={`Download ${name}`}
          onClick={() => download().catch(toast.error)}
        />
      ) : (
        <Badge tone={status === 'FAILED' ? 'danger' : 'info'}>
          {status === 'FAILED' ? 'Failed' : 'Under way'}
        </Badge>
      )}
    </li>
  );
}

/** By field, in the intake's order, and then those of fields that have since been removed. */
export function SubmissionFiles({ intake, files }: { intake: Intake; files: SubmissionFile[] }): ReactNode {
  const labels = new Map(intake.uploadFields.map(({ id, label }) => [id, label]));
  for (const { fieldId, fieldLabel } of files) {
    if (!labels.has(fieldId)) labels.set(fieldId, `${fieldLabel} (removed field)`);
  }
  return [...labels].map(([id, label]) => {
    const inField = files.filter(({ fieldId }) => fieldId === id);
    return (
      <section key={id}>
        <h3 className="mb-1.5 font-medium wrap-anywhere">{label}</h3>
        {inField.length === 0 ? (
          <p className="rounded-lg border border-dashed px-3 py-2 text-muted">No file</p>
        ) : (
          <ul className="divide-y rounded-lg border">
            {inField.map((file) => (
              <FileRow key={file.uploadId} intake={intake} file={file} />
            ))}
          </ul>
        )}
      </section>
    );
  });
}
