import type { ReactNode } from 'react';
import type { ShareResult } from '../../../../../src/contract/intakes/sharing.ts';
import { Banner, Button, Dialog, plural } from '../../../../ui/index.ts';

export function countAddresses(addresses: unknown[]): string {
  return plural(addresses.length, 'address', 'addresses');
}

function Causes({ entries }: { entries: { email: string; reason: string }[] }): ReactNode {
  return (
    <ul className="space-y-1">
      {entries.map(({ email, reason }) => (
        <li key={email}>
          <span className="font-medium">{email}</span>: {reason}
        </li>
      ))}
    </ul>
  );
}

/** What was pasted and is not plainly an address. */
export function LeftOut({ entries }: { entries: string[] }): ReactNode {
  if (entries.length === 0) return null;
  return (
    <Banner tone="warning" title="Left out, as these are not addresses">
      <ul>
        {entries.map((entry) => (
          <li key={entry}>{entry}</li>
        ))}
      </ul>
    </Banner>
  );
}

interface ShareOutcomeProps {
  leftOut: string[];
  result: ShareResult;
  onRetry: (emails: string[]) => void;
  onClose: () => void;
}

export function ShareOutcome({
  result: { sent, skipped, failed },
  leftOut,
  onRetry,
  onClose,
}: ShareOutcomeProps): ReactNode {
  const footer = (
    <>
      {failed.length > 0 && (
        <Button onClick={() => onRetry(failed.map(({ email }) => email))}>Retry failed</Button>
      )}
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog
      title={sent.length > 0 ? `Sent to ${countAddresses(sent)}` : 'Nothing was sent'}
      onClose={onClose}
      footer={footer}
    >
      <div className="space-y-3">
        {failed.length > 0 && (
          <Banner tone="danger" title={`${failed.length} failed`}>
            <Causes entries={failed.map(({ email, message }) => ({ email, reason: message }))} />
          </Banner>
        )}
        {skipped.length > 0 && (
          <Banner tone="warning" title={`${skipped.length} skipped`}>
            <Causes entries={skipped} />
          </Banner>
        )}
        <LeftOut entries={leftOut} />
        {sent.length > 0 && (
          <Banner tone="success" title={`${sent.length} sent`}>
            {sent.join(', ')}
          </Banner>
        )}
      </div>
    </Dialog>
  );
}
