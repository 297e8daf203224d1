import {
  browserSupportsWebAuthn,
  type PublicKeyCredentialRequestOptionsJSON,
  startAuthentication,
} from '@simplewebauthn/browser';
import { Fingerprint } from 'lucide-react';
import type { ReactNode } from 'react';
import { Banner, Button, type ButtonVariant, errorMessage, useAction } from '../../../ui/index.ts';
import { api, enterDashboard } from '../../api/index.ts';

/** Browsers offer passkeys only over HTTPS or on localhost, and never at a bare IP address. */
export function canUsePasskeys(): boolean {
  return browserSupportsWebAuthn() && !/^[\d.]+$|^\[/.test(location.hostname);
}

/** The browser's own messages are for programmers. */
export function explainPasskeyFailure({ name }: Error): never {
  if (name === 'InvalidStateError') throw new Error('This device has a passkey for your account already.');
  if (name === 'SecurityError') throw new Error('Passkeys work only at this server’s public address.');
  throw new Error(
    'No passkey was used. The prompt was closed or timed out, or the device could not answer it.',
  );
}

interface PasskeyButtonProps {
  /** The route that takes the answer. Its `/options` gives the challenge. */
  path: string;
  redirect: string | undefined;
  variant?: ButtonVariant;
}

export function PasskeyButton({ path, redirect, variant }: PasskeyButtonProps): ReactNode {
  const signIn = useAction({
    async mutationFn() {
      const optionsJSON = await api.post<PublicKeyCredentialRequestOptionsJSON>(`${path}/options`);
      const credential = await startAuthentication({ optionsJSON }).catch(explainPasskeyFailure);
      return api.post(path, { credential });
    },
    onSuccess: () => enterDashboard(redirect),
  });
  return (
    <div className="space-y-3">
      {signIn.error && <Banner tone="danger">{errorMessage(signIn.error)}</Banner>}
      <Button
        size="lg"
        className="w-full"
        variant={variant}
        icon={Fingerprint}
        loading={signIn.isPending || signIn.isSuccess}
        onClick={() => signIn.mutate()}
      >
        Use a passkey
      </Button>
    </div>
  );
}
