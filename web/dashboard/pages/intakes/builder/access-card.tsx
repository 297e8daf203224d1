import type { ReactNode } from 'react';
import {
  isAddress,
  normalizeAddress,
  parseAddressList,
} from '../../../../../src/contract/intakes/addresses.ts';
import { ACCESS_MODES, MAX_ALLOWED_EMAILS } from '../../../../../src/contract/intakes/rules.ts';
import { Card, ListInput, RadioCards, TextField } from '../../../../ui/index.ts';
import { GATES } from '../gates.ts';
import { NoMailBanner } from '../sharing/no-mail-banner.tsx';
import { type SectionProps, toLocalTime } from './draft.ts';

const GATE_OPTIONS = ACCESS_MODES.map((value) => ({ value, ...GATES[value] }));
const EXPIRIES = [
  { value: 'day', label: '24 hours' },
  { value: 'week', label: '7 days' },
  { value: 'date', label: 'A date' },
  { value: 'none', label: 'None' },
] as const;

function splitAddresses(text: string): string[] {
  const { addresses, invalid } = parseAddressList(text);
  return [...addresses, ...invalid];
}

function readAddress(item: string): { value: string } | { problem: string } {
  const value = normalizeAddress(item);
  return isAddress(value) ? { value } : { problem: `“${item}” is not an email address.` };
}

export function AccessCard({ draft, change, saved }: SectionProps): ReactNode {
  const savedDate = saved?.expiresAt ? toLocalTime(saved.expiresAt) : '';
  return (
    <Card title="Access">
      <div className="space-y-5">
        <RadioCards
          label="Gate"
          name="accessMode"
          options={GATE_OPTIONS}
          hint={
            saved?.oneTimeLinkUsed &&
            'The one-time link has been used, so it stays closed behind any gate. A duplicate gets a new link.'
          }
          value={draft.accessMode}
          onChange={(accessMode) => change({ accessMode })}
        />
        {draft.accessMode === 'password' && (
          <TextField
            label="Password for visitors"
            name="password"
            autoComplete="off"
            autoCapitalize="none"
            spellCheck={false}
            maxLength={200}
            required={!saved?.hasPassword}
            hint={
              saved?.hasPassword
                ? 'Leave it empty to keep the current one.'
                : 'Note it down: it is not shown again.'
            }
            value={draft.password}
            onChange={(password) =>
              change({ password, passwordVersion: password ? 'typed' : (saved?.passwordVersion ?? null) })
            }
          />
        )}
        {draft.accessMode === 'email_verify' && (
          <ListInput
            label="Allowed addresses"
            name="allowedEmails"
            placeholder="name@example.com"
            hint={`${draft.allowedEmails.length} of at most ${MAX_ALLOWED_EMAILS}. You can paste a whole list.`}
            split={splitAddresses}
            parse={readAddress}
            value={draft.allowedEmails}
            onChange={(allowedEmails) => change({ allowedEmails })}
          />
        )}
        {draft.accessMode === 'email_verify' && (
          <NoMailBanner>Visitors will not receive their codes.</NoMailBanner>
        )}
        <RadioCards
          label="Expiry"
          columns={4}
          options={EXPIRIES}
          hint={(draft.expiry === 'day' || draft.expiry === 'week') && 'Counted from when you save.'}
          value={draft.expiry}
          onChange={(expiry) => change({ expiry, expiryDate: expiry === 'date' ? savedDate : '' })}
        />
        {draft.expiry === 'date' && (
          <TextField
            required
            type="datetime-local"
            label="Closes at"
            name="expiresAt"
            max="9999-12-30T23:59"
            hint="In your time zone."
            value={draft.expiryDate}
            onChange={(expiryDate) => change({ expiryDate })}
          />
        )}
      </div>
    </Card>
  );
}
