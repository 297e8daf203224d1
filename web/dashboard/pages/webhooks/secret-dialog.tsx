import type { ReactNode } from 'react';
import { SecretOnce, ShownOnceDialog } from '../../../ui/index.ts';

export function SecretDialog({ secret, onClose }: { secret: string; onClose: () => void }): ReactNode {
  return (
    <ShownOnceDialog
      title="Your signing secret"
      description="Your server uses it to check the Service-Signature header of each delivery."
      onClose={onClose}
    >
      <SecretOnce label="Signing secret" value={secret} />
    </ShownOnceDialog>
  );
}
