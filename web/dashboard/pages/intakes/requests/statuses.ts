import type { IntakeRequest, RequestFilter } from '../../../../../src/contract/intakes/requests.ts';
import type { BadgeTone } from '../../../../ui/index.ts';

/** In the order of the board's filters. */
export const STATUSES: Record<RequestFilter, { label: string; tone: BadgeTone }> = {
  not_opened: { label: 'Not opened', tone: 'neutral' },
  in_progress: { label: 'Midway', tone: 'info' },
  submitted: { label: 'Sent', tone: 'accent' },
  changes_requested: { label: 'Must change', tone: 'warning' },
  approved: { label: 'Approved', tone: 'success' },
  overdue: { label: 'Overdue', tone: 'danger' },
  mail_failed: { label: 'Mail failed', tone: 'danger' },
  revoked: { label: 'Revoked', tone: 'neutral' },
};

export const FILTERS = Object.keys(STATUSES) as RequestFilter[];

export function personOf({ name, email }: Pick<IntakeRequest, 'name' | 'email'>): string {
  return name ?? email;
}
