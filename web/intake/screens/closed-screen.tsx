import { CalendarX, CircleCheck, CirclePause, Unlink, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { IntakeMetadata } from '../../../src/contract/intakes/visitor.ts';
import { t, words } from '../language.ts';
import { BrandButton, Layout, MessageCard } from './layout.tsx';

export function ClosedScreen({
  intake,
  hasUnsentFiles,
}: {
  intake: IntakeMetadata;
  hasUnsentFiles?: boolean;
}): ReactNode {
  const { status, accessMode, expiresAt } = intake;
  const advice = t(hasUnsentFiles ? 'closed.unsent' : 'closed.contact');
  return (
    <Layout intake={intake}>
      {status === 'expired' ? (
        <MessageCard
          icon={CalendarX}
          title={t('closed.expired')}
          lead={expiresAt ? `${t('closed.expiredOn', { date: words.moment(expiresAt) })} ${advice}` : advice}
        />
      ) : status === 'completed' ? (
        <MessageCard
          icon={CircleCheck}
          title={t(accessMode === 'one_time' ? 'closed.used' : 'closed.complete')}
          lead={`${t('closed.forGood')} ${advice}`}
        />
      ) : (
        <MessageCard
          icon={CirclePause}
          title={t('closed.disabled')}
          lead={`${t('closed.forNow')} ${advice}`}
        />
      )}
    </Layout>
  );
}

export function UnknownScreen(): ReactNode {
  return (
    <Layout>
      <MessageCard icon={Unlink} title={t('closed.unknown')} lead={t('closed.checkLink')} />
    </Layout>
  );
}

export function DeadLinkScreen({ intake }: { intake: IntakeMetadata }): ReactNode {
  return (
    <Layout intake={intake}>
      <MessageCard icon={Unlink} title={t('closed.unknown')} lead={t('request.dead')} />
    </Layout>
  );
}

export function UnreachableScreen({ reason, onRetry }: { reason?: string; onRetry(): void }): ReactNode {
  return (
    <Layout>
      <MessageCard icon={WifiOff} title={t('closed.unreachable')} lead={reason}>
        <BrandButton onClick={onRetry}>{t('page.tryAgain')}</BrandButton>
      </MessageCard>
    </Layout>
  );
}
