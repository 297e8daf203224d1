import { Fingerprint, KeyRound, LifeBuoy, Smartphone } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AccountSecurity, AddedFactor } from '../../../../../src/contract/dashboard/sign-in.ts';
import { Badge, Button, Card, plural, QueryBoundary, Time, toast } from '../../../../ui/index.ts';
import { api, useMe } from '../../../api/index.ts';
import { canUsePasskeys } from '../passkey.tsx';
import { ConfirmIdentityDialog, useSecurity } from './confirm-identity.tsx';
import { AddAppDialog, AddPasskeyDialog, RecoveryCodesDialog } from './factor-dialogs.tsx';
import { ListRow } from './list-row.tsx';

const FEW_CODES = 2;

type Task =
  | { kind: 'add-app' | 'add-passkey' | 'renew-codes' }
  | { kind: 'remove'; what: string; path: string }
  | { kind: 'show-codes'; codes: string[] };

export function FactorsCard(): ReactNode {
  const security = useSecurity();
  const isOwed = useMe().secondFactorOwedTo.length > 0;
  const [task, setTask] = useState<Task | null>(null);
  const count = security.data && Number(security.data.totp) + security.data.passkeys.length;
  return (
    <>
      <Card
        flush
        title="Second factor"
        description="With one, a stolen password or mailbox is not enough to sign in as you. Adding your first signs your other browsers out."
        actions={
          count ? (
            <Badge tone="success" dot>
              On
            </Badge>
          ) : (
            isOwed && <Badge tone="warning">Required</Badge>
          )
        }
      >
        <QueryBoundary query={security}>{(data) => <FactorList {...data} start={setTask} />}</QueryBoundary>
      </Card>
      {task && <TaskDialog task={task} isLast={count === 1} next={setTask} />}
    </>
  );
}

function FactorList(props: AccountSecurity & { start: (task: Task) => void }): ReactNode {
  const { totp, passkeys, recoveryCodesLeft, start } = props;
  const remove = (what: string, path: string): ReactNode => (
    <Button size="sm" aria-label={`Remove ${what}`} onClick={() => start({ kind: 'remove', what, path })}>
      Remove
    </Button>
  );
  return (
    <ul className="divide-y">
      <ListRow
        icon={Smartphone}
        title="Authenticator app"
        detail={totp ? 'Set up. Its codes confirm your sign-ins.' : 'Six-digit codes from your phone.'}
      >
        {totp ? (
          remove('the authenticator app', 'totp')
        ) : (
          <Button size="sm" onClick={() => start({ kind: 'add-app' })}>
            Add an app
          </Button>
        )}
      </ListRow>
      {passkeys.map(({ id, name, createdAt, lastUsedAt }) => (
        <ListRow
          key={id}
          icon={KeyRound}
          title={<bdi>{name}</bdi>}
          detail={
            <>
              Passkey, {lastUsedAt ? 'last used' : 'added'} <Time value={lastUsedAt ?? createdAt} />
            </>
          }
        >
          {remove(`the passkey “${name}”`, `passkeys/${id}`)}
        </ListRow>
      ))}
      <ListRow
        icon={Fingerprint}
        title={passkeys.length > 0 ? 'Another passkey' : 'Passkey'}
        detail={
          canUsePasskeys()
            ? 'Your fingerprint, face, screen lock or security key.'
            : 'Needs a browser that has them, and a server with a host name and HTTPS.'
        }
      >
        <Button size="sm" disabled={!canUsePasskeys()} onClick={() => start({ kind: 'add-passkey' })}>
          Add a passkey
        </Button>
      </ListRow>
      {(totp || passkeys.length > 0) && (
        <ListRow
          icon={LifeBuoy}
          title={
            <>
              Recovery codes {recoveryCodesLeft <= FEW_CODES && <Badge tone="warning">Make new ones</Badge>}
            </>
          }
          detail={`${plural(recoveryCodesLeft, 'code')} left, for when you lose a device.`}
        >
          <Button size="sm" onClick={() => start({ kind: 'renew-codes' })}>
            New codes
          </Button>
        </ListRow>
      )}
    </ul>
  );
}

function TaskDialog({
  task,
  isLast,
  next,
}: {
  task: Task;
  isLast: boolean;
  next: (task: Task | null) => void;
}): ReactNode {
  const close = (): void => next(null);
  function added({ recoveryCodes }: AddedFactor): void {
    next(recoveryCodes && { kind: 'show-codes', codes: recoveryCodes });
  }
  switch (task.kind) {
    case 'add-app':
      return <AddAppDialog onAdded={added} onClose={close} />;
    case 'add-passkey':
      return <AddPasskeyDialog onAdded={added} onClose={close} />;
    case 'show-codes':
      return <RecoveryCodesDialog codes={task.codes} onClose={close} />;
    case 'renew-codes':
      return (
        <ConfirmIdentityDialog
          title="Make new recovery codes?"
          description="The ones that you have will stop working."
          submitLabel="Make new codes"
          run={async (body) => added(await api.post('/auth/factors/recovery-codes', body))}
          onClose={close}
        />
      );
    case 'remove':
      return (
        <ConfirmIdentityDialog
          danger
          title={`Remove ${task.what}?`}
          description={
            isLast
              ? 'It is your only second factor, so your recovery codes go with it.'
              : 'It will no longer let you in.'
          }
          submitLabel="Remove"
          run={async (body) => {
            await api.delete(`/auth/factors/${task.path}`, body);
            toast.success(`Removed ${task.what}`);
            close();
          }}
          onClose={close}
        />
      );
  }
}
