import { Link } from '@tanstack/react-router';
import { CodeXml, ExternalLink, QrCode } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Intake } from '../../../../src/contract/intakes/intake.ts';
import { Banner, Button, buttonClass, Card, CopyField, formatCount } from '../../../ui/index.ts';
import { useProjects } from '../../api/index.ts';
import { describeRetention } from '../projects/retention.ts';
import { GATES } from './gates.ts';
import { EmbedDialog } from './sharing/embed-dialog.tsx';
import { QrDialog } from './sharing/qr-dialog.tsx';
import { canActivate, describeCount } from './use-intake.ts';

const CLOSED = {
  draft: 'This is a draft.',
  disabled: 'The link is disabled.',
  expired: 'The link has expired.',
  completed: 'The link has reached its limit.',
};

function whyClosed(intake: Intake): string | undefined {
  const { status, expiresAt, maxSubmissions } = intake;
  if (intake.oneTimeLinkUsed)
    return 'This one-time link has been used, and no setting reopens it. A duplicate gets a new link.';
  if (status === 'active') {
    const isEmpty = intake.accessMode === 'email_verify' && intake.allowedEmails.length === 0;
    return isEmpty ? 'No address is listed, so nobody can pass the gate.' : undefined;
  }
  const isFull = status === 'completed' || intake.submissionCount >= (maxSubmissions ?? Infinity);
  const isPast = status === 'expired' || (expiresAt !== null && Date.parse(expiresAt) <= Date.now());
  const needs = [
    isFull && 'a higher limit on submissions',
    isPast && 'a later expiry',
    canActivate(intake) && 'to be activated',
  ];
  return `${CLOSED[status]} To take files, it needs ${new Intl.ListFormat('en').format(needs.filter((need) => need !== false))}.`;
}

export function IntakeSummary({ intake }: { intake: Intake }): ReactNode {
  const [showsCode, setShowsCode] = useState(false);
  const [embedding, setEmbedding] = useState(false);
  const { workspaceId, projectId, expiresAt, maxSubmissions } = intake;
  const project = useProjects().data?.find(({ id }) => id === projectId);
  const closed = whyClosed(intake);
  const facts = {
    Gate: GATES[intake.accessMode].label,
    Submissions: describeCount(intake),
    ...(maxSubmissions && {
      Limit: `${formatCount(intake.submissionCount)} of ${formatCount(maxSubmissions)} used`,
    }),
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
        {intake.accessMode !== 'personal' && (
          <div className="mb-5 flex flex-wrap items-end gap-2">
            <CopyField label="Link" value={intake.url} className="min-w-0 flex-1 basis-72" />
            <Button icon={QrCode} onClick={() => setShowsCode(true)}>
              QR code
            </Button>
            <Button icon={CodeXml} onClick={() => setEmbedding(true)}>
              Embed
            </Button>
            {intake.status !== 'draft' && (
              <a href={intake.url} target="_blank" rel="noreferrer" className={buttonClass()}>
                <ExternalLink aria-hidden="true" /> Open page
              </a>
            )}
          </div>
        )}
        <dl className="grid grid-cols-2 gap-x-10 gap-y-3 sm:flex sm:flex-wrap">
          {Object.entries(facts).map(([label, value]) => (
            <div key={label} className="min-w-0">
              <dt className="text-xs text-muted">{label}</dt>
              <dd className="mt-0.5 wrap-anywhere">{value}</dd>
            </div>
          ))}
        </dl>
      </Card>
      {embedding && <EmbedDialog intake={intake} onClose={() => setEmbedding(false)} />}
      {showsCode && <QrDialog intake={intake} onClose={() => setShowsCode(false)} />}
    </>
  );
}
