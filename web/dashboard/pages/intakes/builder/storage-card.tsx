import type { ReactNode } from 'react';
import { Card, formatBytes, Select, Switch, TextField } from '../../../../ui/index.ts';
import { useProjects } from '../../../api/index.ts';
import type { SectionProps } from './draft.ts';
import { usePlanFileSize } from './use-plan-file-size.ts';

const DAYS = { type: 'number', min: 1, max: 36_500 };
const MEGABYTES = { type: 'number', min: 0.000001, step: 'any' };

export function StorageCard({ draft, change, saved }: SectionProps): ReactNode {
  const projects = useProjects().data ?? [];
  const planFileSize = usePlanFileSize();
  const hasFiles = Boolean(saved?.submissionCount);
  return (
    <Card title="Storage and limits">
      <div className="grid gap-x-4 gap-y-5 sm:grid-cols-2">
        <Select
          label="Project"
          name="projectId"
          disabled={hasFiles}
          hint={hasFiles && 'Fixed, since files have arrived.'}
          options={projects.map(({ id, name }) => ({ value: id, label: name }))}
          value={draft.projectId}
          onChange={(projectId) => change({ projectId })}
        />
        <TextField
          label="Folder"
          name="folderPath"
          placeholder="Top of the project"
          hint="Each field gets a folder inside it."
          value={draft.folderPath}
          onChange={(folderPath) => change({ folderPath })}
        />
        <div className="sm:col-span-2">
          <Switch
            label="Keep each submission apart"
            description="Each gets a folder of its own, named by the day and, where known, the person."
            checked={draft.folderPerSubmission}
            onChange={(folderPerSubmission) => change({ folderPerSubmission })}
          />
        </div>
        <TextField
          {...MEGABYTES}
          label="Largest file (MB)"
          name="maxFileSize"
          placeholder="The plan’s limit"
          hint={`The plan allows ${formatBytes(planFileSize)}.`}
          value={draft.maxFileMegabytes}
          onChange={(maxFileMegabytes) => change({ maxFileMegabytes })}
        />
        <TextField
          type="number"
          min={1}
          max={1_000_000}
          label="Most submissions"
          name="maxSubmissions"
          placeholder="No limit"
          hint="The link closes at this number."
          value={draft.maxSubmissions}
          onChange={(maxSubmissions) => change({ maxSubmissions })}
        />
        <TextField
          {...DAYS}
          className="sm:col-span-2"
          label="Keep submissions for (days)"
          name="retentionDays"
          placeholder="Until deleted"
          hint="They are then erased with their files. This also applies to those already received."
          value={draft.retentionDays}
          onChange={(retentionDays) => change({ retentionDays })}
        />
        <TextField
          {...DAYS}
          required
          label="Keep unsubmitted files for (days)"
          name="unsubmittedDays"
          hint="From visitors who never finished."
          value={draft.unsubmittedDays}
          onChange={(unsubmittedDays) => change({ unsubmittedDays })}
        />
        <TextField
          {...MEGABYTES}
          required
          label="Room for unsubmitted files (MB)"
          name="unsubmittedBytes"
          hint="For all visitors together."
          value={draft.unsubmittedMegabytes}
          onChange={(unsubmittedMegabytes) => change({ unsubmittedMegabytes })}
        />
      </div>
    </Card>
  );
}
