import { CalendarX, CircleCheck, CirclePause, Unlink, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { IntakeMetadata } from '../../../src/contract/intakes/visitor.ts';
import { ASK_SENDER } from '../visit/explanations.ts';
import { BrandButton, formatMoment, Layout, MessageCard } from './layout.tsx';

export function ClosedScreen({
  intake,
  hasUnsentFiles,
}: {
  intake: IntakeMetadata;
  hasUnsentFiles?: boolean;
}): ReactNode {
  const { status, accessMode, expiresAt } = intake;
  const advice = hasUnsentFiles
    ? `The files that you added were not sent, so contact ${ASK_SENDER}.`
    : `If you still have files to send, contact ${ASK_SENDER}.`;
  return (
    <Layout intake={intake}>
      {status === 'expired' ? (
        <MessageCard
          icon={CalendarX}
          title="This link has expired"
          lead={expiresAt ? `It closed on ${formatMoment(expiresAt)}. ${advice}` : advice}
        />
      ) : status === 'completed' ? (
        <MessageCard
          icon={CircleCheck}
          title={accessMode === 'one_time' ? 'This link has been used' : 'This request is complete'}
          lead={`It takes no more files. ${advice}`}
        />
      ) : (
        <MessageCard
          icon={CirclePause}
          title="This request is closed"
          lead={`It is not taking files at the moment. ${advice}`}
        />
      )}
    </Layout>
  );
}

export function UnknownScreen(): ReactNode {
  return (
    <Layout>
      <MessageCard
        icon={Unlink}
        title="This link does not work"
        lead={`Check that you copied all of it. If you did, ask ${ASK_SENDER} for a new one.`}
      />
    </Layout>
  );
}

export function UnreachableScreen({ reason, onRetry }: { reason?: string; onRetry(): void }): ReactNode {
  return (
    <Layout>
      <MessageCard icon={WifiOff} title="This page could not load" lead={reason}>
        <BrandButton onClick={onRetry}>Try again</BrandButton>
      </MessageCard>
    </Layout>
  );
}
