import { Link } from '@tanstack/react-router';
import { ExternalLink, QrCode } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Intake } from '../../../../src/contract/intakes/intake.ts';
import { Banner, Button, buttonClass, Card, CopyField, formatCount } from '../../../ui/index.ts';
import { useProjects } from '../../api/index.ts';
import { describeRetention } from '../projects/retention.ts';
import { GATES } from './gates.ts';
import { QrDialog } from './sharing/qr-dialog.tsx';

function whyClosed({ status, accessMode }: Intake): string | undefined {
  if (status === 'draft') return 'This is a draft. Its link works once it is activated.';
  if (status === 'disabled') return 'The link is disabled. It takes no files until it is activated again.';
  if (status === 'expired') return 'The link has expired. A later expiry reopens it.';
  if (status === 'active') return undefined;
  return accessMode === 'one_time'
    ? 'This one-time link has been used. A duplicate gets a new link.'
    : 'The limit on submissions has been reached. A higher limit reopens the link.';
}

export function IntakeSummary({ intake }: { intake: Intake }): ReactNode {
  const [showsCode, setShowsCode] = useState(false);
  const { workspaceId, projectId, expiresAt, maxSubmissions } = intake;
  const project = useProjects().data?.find(({ id }) => id === projectId);
  const closed = whyClosed(intake);
  const facts = {
    Gate: GATES[intake.accessMode].label,
    Submissions:
      formatCount(intake.submissionCount) + (maxSubmissions ? ` of ${formatCount(maxSubmissions)}` : ''),
    Expiry: expiresAt
      ? new Date(expiresAt).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' })
      : 'None',
    Kept: describeRetention(intake.retentionDays),
    'Saved in': (
      <Link to="/w/$workspaceId/files" params={{ workspaceId }} search={{ projectId }} className="link">
        {[project?.name ?? 'Project', intake.folderPath].filter(Boolean).join(' / ')}
      </Link>
    ),
  };
  return (
    <>
      {closed && <Banner tone={intake.status === 'expired' ? 'warning' : 'info'}>{closed}</Banner>}
      <Card>
        <div className="flex flex-wrap items-end gap-2">
          <CopyField label="Link" value={intake.url} className="min-w-0 flex-1 basis-72" />
          <Button icon={QrCode} onClick={() => setShowsCode(true)}>
            QR code
          </Button>
          {intake.status !== 'draft' && (
            <a href={intake.url} target="_blank" rel="noreferrer" className={buttonClass()}>
              <ExternalLink aria-hidden="true" /> Open page
            </a>
          )}
        </div>
        <dl className="mt-5 grid grid-cols-2 gap-x-10 gap-y-3 sm:flex sm:flex-wrap">
          {Object.entries(facts).map(([label, value]) => (
            <div key={label} className="min-w-0">
              <dt className="text-xs text-muted">{label}</dt>
              <dd className="mt-0.5 wrap-anywhere">{value}</dd>
            </div>
          ))}
        </dl>
      </Card>
      {showsCode && <QrDialog intake={intake} onClose={() => setShowsCode(false)} />}
    </>
  );
}
