import { Globe, KeyRound, type LucideIcon, MailCheck, Ticket, UserCheck } from 'lucide-react';
import type { AccessMode } from '../../../../src/contract/intakes/rules.ts';

export const GATES: Record<AccessMode, { label: string; description: string; icon: LucideIcon }> = {
  public: { label: 'Anyone with the link', description: 'Nothing to type first.', icon: Globe },
  password: { label: 'Password', description: 'You pass it on separately.', icon: KeyRound },
  email_verify: {
    label: 'Listed addresses',
    description: 'Verified by a mailed code.',
    icon: MailCheck,
  },
  one_time: { label: 'One-time link', description: 'Closes after one submission.', icon: Ticket },
  personal: { label: 'Personal links only', description: 'Each person gets their own.', icon: UserCheck },
};
