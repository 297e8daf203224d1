import { useNavigate, useParams, useSearch } from '@tanstack/react-router';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { Intake } from '../../../../src/contract/intakes/intake.ts';
import { PageHeader, QueryBoundary, Tabs } from '../../../ui/index.ts';
import { useWorkspace } from '../../api/index.ts';
import { useSheetHistory } from '../../shell/use-sheet-history.ts';
import { BackLink } from './back-link.tsx';
import { IntakeBadge } from './badges.tsx';
import { RecipientsCard } from './inbox/recipients-card.tsx';
import { SubmissionSheet } from './inbox/submission-sheet.tsx';
import { SubmissionsCard } from './inbox/submissions-card.tsx';
import { IntakeActions } from './intake-actions.tsx';
import { IntakeSummary } from './intake-summary.tsx';
import { RequestBoard } from './requests/request-board.tsx';
import { MailLog } from './sharing/mail-log.tsx';
import { useIntake } from './use-intake.ts';

const ROUTE = '/signed-in/w/$workspaceId/intakes/$intakeId';

/** It brings a CSV parser along. */
const AskDialog = lazy(async () => ({ default: (await import('./requests/ask-dialog.tsx')).AskDialog }));

export function IntakePage(): ReactNode {
  const { can } = useWorkspace();
  const query = useIntake(useParams({ from: ROUTE }).intakeId);
  const intake = query.data?.intake;
  const navigate = useNavigate({ from: '/w/$workspaceId/intakes/$intakeId' });
  const [asking, setAsking] = useState(false);
  return (
    <>
      <PageHeader
        title={intake?.name ?? 'Intake'}
        badge={intake && <IntakeBadge status={intake.status} />}
        back={<BackLink />}
        actions={
          intake && can('intake:manage') && <IntakeActions intake={intake} onAsk={() => setAsking(true)} />
        }
      />
      <QueryBoundary query={query}>
        {({ intake }) => (
          <div className="space-y-6">
            <IntakeSummary intake={intake} />
            <Inbox intake={intake} onAsk={() => setAsking(true)} />
            {asking && (
              <Suspense>
                <AskDialog
                  intake={intake}
                  onAsked={() => {
                    setAsking(false);
                    void navigate({
                      search: { tab: 'requests' },
                      replace: true,
                      resetScroll: false,
                      ignoreBlocker: true,
                    });
                  }}
                  onClose={() => setAsking(false)}
                />
              </Suspense>
            )}
          </div>
        )}
      </QueryBoundary>
    </>
  );
}

function Inbox({ intake, onAsk }: { intake: Intake; onAsk: () => void }): ReactNode {
  const search = useSearch({ from: ROUTE });
  const navigate = useNavigate({ from: '/w/$workspaceId/intakes/$intakeId' });
  const show = (changes: typeof search): void =>
    void navigate({ search: { ...search, ...changes }, replace: true, resetScroll: false });
  const { open, close } = useSheetHistory('submission');
  const tabs = [
    {
      value: 'inbox',
      label: 'Inbox',
      content: (
        <SubmissionsCard
          intake={intake}
          status={search.status}
          onFilter={(status) => show({ status })}
          onOpen={open}
        />
      ),
    },
    {
      value: 'requests',
      label: 'Requests',
      content: <RequestBoard intake={intake} view={search} onView={show} onOpen={open} onAsk={onAsk} />,
    },
    { value: 'recipients', label: 'Recipients', content: <RecipientsCard intake={intake} onOpen={open} /> },
    { value: 'mail', label: 'Mail log', content: <MailLog intake={intake} /> },
  ].filter(({ value }) => value !== 'recipients' || intake.accessMode === 'email_verify');
  return (
    <>
      <Tabs
        label="Activity"
        tabs={tabs}
        value={
          tabs.find(({ value }) => value === search.tab)?.value ??
          (intake.accessMode === 'personal' ? 'requests' : 'inbox')
        }
        onChange={(tab) => show({ tab })}
      />
      {search.submission && (
        <SubmissionSheet
          intake={intake}
          submissionId={search.submission}
          onShow={(submission) => show({ submission })}
          onClose={close}
        />
      )}
    </>
  );
}
