import type { ReactNode } from 'react';
import { Button, Dialog, SecretOnce } from '../../../ui/index.ts';

export function SecretDialog({ secret, onClose }: { secret: string; onClose: () => void }): ReactNode {
  return (
    <Dialog
      persistent
      title="Your signing secret"
      description="Your server uses it to check the Service-Signature header of each delivery."
      onClose={onClose}
      footer={
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      }
    >
      <SecretOnce label="Signing secret" value={secret} />
    </Dialog>
  );
}
