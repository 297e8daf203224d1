import { UserCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { IntakeMetadata } from '../../../src/contract/intakes/visitor.ts';
import { Banner } from '../../ui/banner.tsx';
import { t, words } from '../language.ts';
import type { GateActions, SentCode } from '../visit/visit-state.ts';
import { EmailGate } from './email-gate.tsx';
import { Layout, MessageCard } from './layout.tsx';
import { PasswordGate } from './password-gate.tsx';

interface GateScreenProps {
  intake: IntakeMetadata;
  notice?: string;
  sentAt?: string;
  lastCode?: SentCode;
  actions?: GateActions;
}

export function GateScreen({ intake, notice, sentAt, lastCode, actions }: GateScreenProps): ReactNode {
  return (
    <Layout intake={intake} welcomes>
      {notice && <Banner>{notice}</Banner>}
      {sentAt && !notice && (
        <Banner tone="success">{t('gate.sentBefore', { date: words.moment(sentAt) })}</Banner>
      )}
      {intake.accessMode === 'password' ? (
        <PasswordGate actions={actions} />
      ) : intake.accessMode === 'personal' ? (
        <MessageCard icon={UserCheck} title={t('request.needed')} lead={t('request.neededLead')} />
      ) : (
        <EmailGate actions={actions} lastCode={lastCode} />
      )}
    </Layout>
  );
}
