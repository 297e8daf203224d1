import { Unlink } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProjectSummary } from '../../../../src/contract/dashboard/projects.ts';
import { Button, Card, ConfirmDialog } from '../../../ui/index.ts';
import { useWorkspaceMutation } from '../../api/index.ts';

export function RevokeUrls({ project }: { project: ProjectSummary }): ReactNode {
  const [confirming, setConfirming] = useState(false);
  const revoke = useWorkspaceMutation((api) => api.post(`/projects/${project.id}/revoke-urls`), {
    success: 'URLs revoked',
  });
  return (
    <>
      <Card
        title="Revoke its URLs"
        description="After a leak, end every expiring download URL and upload URL given out so far."
        actions={
          <Button icon={Unlink} onClick={() => setConfirming(true)}>
            Revoke URLs
          </Button>
        }
      />
      {confirming && (
        <ConfirmDialog
          title={`Revoke the URLs of ${project.name}?`}
          description="Signed links stop working at once, and uploads that are still being sent fail. Public links stay, and so do the files. New URLs work as usual, so revoke a leaked key or token first."
          confirmLabel="Revoke URLs"
          onConfirm={() => revoke.mutateAsync()}
          onClose={() => setConfirming(false)}
        />
      )}
    </>
  );
}
