import { type ReactNode, useState } from 'react';
import type { ApiKey } from '../../../../src/contract/schemas/keys.ts';
import { Banner, Checkbox, ConfirmDialog, formatRelative } from '../../../ui/index.ts';
import { useProjects, useWorkspaceMutation } from '../../api/index.ts';

export function describeLastUse(lastUsedAt: string | null): string {
  return lastUsedAt ? `It was last used ${formatRelative(lastUsedAt)}.` : 'It has never been used.';
}

export function RevokeKeyDialog({ apiKey, onClose }: { apiKey: ApiKey; onClose: () => void }): ReactNode {
  const projects = useProjects().data?.filter(({ id }) => apiKey.projectIds?.includes(id) ?? true) ?? [];
  const [endsUrls, setEndsUrls] = useState(false);
  const [isRevoked, setIsRevoked] = useState(false);
  const revoke = useWorkspaceMutation(
    async (api) => {
      // The key goes first, or it could ask for new URLs.
      if (!isRevoked) await api.delete(`/api-keys/${apiKey.id}`);
      setIsRevoked(true);
      if (endsUrls) for (const { id } of projects) await api.post(`/projects/${id}/revoke-urls`);
    },
    { success: endsUrls ? 'Key and URLs revoked' : 'Key revoked' },
  );
  const whose = projects.length === 1 ? projects[0]?.name : `its ${projects.length} projects`;
  return (
    <ConfirmDialog
      title={`Revoke ${apiKey.name}?`}
      description={`Requests with this key will be refused from now on; files uploaded with it stay. ${describeLastUse(apiKey.lastUsedAt)}`}
      confirmLabel={isRevoked && revoke.isError ? 'Try again' : 'Revoke key'}
      onConfirm={() => revoke.mutateAsync()}
      onClose={onClose}
    >
      {isRevoked && revoke.isError && (
        <Banner tone="warning">The key is revoked, but some of the URLs may still work.</Banner>
      )}
      {projects.length > 0 && (
        <Checkbox
          label={`Also end the URLs of ${whose}`}
          description="For a key that has leaked: its download URLs would work for up to 7 days. This ends every expiring download URL and upload URL, whoever asked for it."
          checked={endsUrls}
          onChange={setEndsUrls}
        />
      )}
    </ConfirmDialog>
  );
}
