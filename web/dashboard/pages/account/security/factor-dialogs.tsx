import { type PublicKeyCredentialCreationOptionsJSON, startRegistration } from '@simplewebauthn/browser';
import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { renderSVG } from 'uqr';
import type { AddedFactor } from '../../../../../src/contract/dashboard/sign-in.ts';
import {
  buttonClass,
  CopyButton,
  CopyField,
  FormDialog,
  ShownOnceDialog,
  TextField,
  useAction,
} from '../../../../ui/index.ts';
import { api, useMe } from '../../../api/index.ts';
import { AppCodeField } from '../fields.tsx';
import { explainPasskeyFailure } from '../passkey.tsx';
import { ConfirmIdentityDialog, refreshSecurity } from './confirm-identity.tsx';

interface AddProps {
  onAdded: (added: AddedFactor) => void;
  onClose: () => void;
}

export function AddAppDialog({ onAdded, onClose }: AddProps): ReactNode {
  const [uri, setUri] = useState<string>();
  const [code, setCode] = useState('');
  const confirm = useAction({
    mutationFn: () => api.post<AddedFactor>('/auth/factors/totp/confirm', { code }),
    onSuccess: onAdded,
    onSettled: refreshSecurity,
  });
  if (uri === undefined) {
    return (
      <ConfirmIdentityDialog
        title="Add an authenticator app"
        description="Any app or password manager that makes six-digit codes will do."
        submitLabel="Continue"
        run={async (body) => setUri((await api.post<{ uri: string }>('/auth/factors/totp', body)).uri)}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
      size="sm"
      title="Scan this with the app"
      description="Then give the code that it shows."
      submitLabel="Turn on"
      pending={confirm.isPending}
      error={confirm.error}
      onSubmit={() => confirm.mutate()}
      onClose={onClose}
    >
      <img
        src={`data:image/svg+xml,${encodeURIComponent(renderSVG(uri, { border: 4 }))}`}
        alt="QR code for the authenticator app"
        className="mx-auto size-48 rounded-xl border"
      />
      <CopyField label="Or type this key" value={new URL(uri).searchParams.get('secret') ?? ''} />
      <AppCodeField value={code} onChange={setCode} />
    </FormDialog>
  );
}

export function AddPasskeyDialog({ onAdded, onClose }: AddProps): ReactNode {
  const [name, setName] = useState('');
  async function add(body: object): Promise<void> {
    const path = '/auth/factors/passkeys';
    const optionsJSON = await api.post<PublicKeyCredentialCreationOptionsJSON>(`${path}/options`, body);
    const credential = await startRegistration({ optionsJSON }).catch(explainPasskeyFailure);
    onAdded(await api.post<AddedFactor>(path, { name: name.trim() || 'Passkey', credential }));
  }
  return (
    <ConfirmIdentityDialog
      title="Add a passkey"
      description="Your browser will ask where to keep it: this device, a phone or a security key."
      submitLabel="Continue"
      run={add}
      onClose={onClose}
    >
      <TextField
        label="Name"
        name="name"
        placeholder="Work laptop"
        required
        maxLength={100}
        value={name}
        onChange={setName}
      />
    </ConfirmIdentityDialog>
  );
}

export function RecoveryCodesDialog({ codes, onClose }: { codes: string[]; onClose: () => void }): ReactNode {
  const { user } = useMe();
  const text = `Stowage recovery codes for ${user.email} at ${location.host}\n\n${codes.join('\n')}\n`;
  return (
    <ShownOnceDialog
      title="Save your recovery codes"
      description="Each stands in for your second factor once. Keep them away from your devices: they will not be shown again."
      onClose={onClose}
    >
      <ul
        aria-label="Recovery codes"
        className="grid gap-x-6 gap-y-1.5 rounded-lg border bg-sunken p-4 text-center font-mono text-[0.8125rem] sm:grid-cols-2"
      >
        {codes.map((code) => (
          <li key={code}>{code}</li>
        ))}
      </ul>
      <div className="mt-4 flex flex-wrap gap-2">
        <CopyButton showLabel value={text} />
        <a
          href={`data:text/plain;charset=utf-8,${encodeURIComponent(text)}`}
          download="stowage-recovery-codes.txt"
          className={buttonClass()}
        >
          <Download aria-hidden="true" /> Download
        </a>
      </div>
    </ShownOnceDialog>
  );
}
