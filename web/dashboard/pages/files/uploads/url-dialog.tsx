import { type ReactNode, useState } from 'react';
import type { AcceptedUpload } from '../../../../../src/contract/schemas/uploads.ts';
import { FormDialog, TextField } from '../../../../ui/index.ts';
import { useWorkspaceMutation } from '../../../api/index.ts';
import { type Target, useUploads } from './workspace-uploads.ts';

/** What the tray calls a file until it has a name. The password and the query, which may be secret, are left out. */
function labelOf(url: string): string {
  const { host, pathname } = new URL(url);
  return host + pathname.replace(/\/$/, '');
}

export function UrlDialog({ target, onClose }: { target: Target; onClose: () => void }): ReactNode {
  const { queue } = useUploads();
  const [typedUrl, setUrl] = useState('');
  const [typedName, setName] = useState('');
  const start = useWorkspaceMutation(
    async (api, { url, filename }: { url: string; filename: string }) => {
      const request = { ...target, url, filename, correctType: true };
      const { uploadId, fileId } = await api.post<AcceptedUpload>('/uploads/url', request);
      queue.follow({ uploadId, fileId, target, name: filename || labelOf(url) });
    },
    { onSuccess: onClose },
  );
  return (
    <FormDialog
      title="Upload from a URL"
      description="The server fetches the file, then checks and scans it like any other. It goes on if you close this page."
      submitLabel="Upload"
      submitDisabled={typedUrl.trim() === ''}
      pending={start.isPending}
      error={start.error}
      onSubmit={() => start.mutate({ url: typedUrl.trim(), filename: typedName.trim() })}
      onClose={onClose}
    >
      <TextField
        label="URL"
        name="url"
        required
        inputMode="url"
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        placeholder="https://example.com/report.pdf"
        hint="A link that downloads the file itself, without a sign-in."
        value={typedUrl}
        onChange={(text) => {
          setUrl(text);
          if (start.isError) start.reset();
        }}
      />
      <TextField
        label="Name"
        name="filename"
        autoComplete="off"
        hint="Leave it empty to keep the file's own name."
        value={typedName}
        onChange={setName}
      />
    </FormDialog>
  );
}
