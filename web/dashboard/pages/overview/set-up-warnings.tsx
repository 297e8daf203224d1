import { type ReactNode, useState } from 'react';
import { Banner, Button, CodeBlock, Dialog } from '../../../ui/index.ts';
import { useMe } from '../../api/index.ts';

const CLAMD_LIMITS = `StreamMaxLength 64M
MaxFileSize 1024M
MaxScanSize 2000M
MaxFiles 100000
AlertExceedsMax yes`;

const MAIL_SETTINGS = `STOWAGE_SMTP_URL=smtps://user:password@smtp.example.com:465
STOWAGE_MAIL_FROM=uploads@example.com`;

export function SetUpWarnings(): ReactNode {
  const { clamav, smtp, localMode } = useMe().instance;
  if (clamav && smtp) return null;
  return (
    <div className="grid gap-3">
      {!clamav && (
        <Warning
          title="Uploads are not checked by an antivirus"
          problem="The built-in scanner runs, but it is not an antivirus. Connect ClamAV before you take files from strangers."
          remedy="Connect ClamAV"
        >
          <CodeBlock label="1. Install the daemon (Debian or Ubuntu)" code="sudo apt install clamav-daemon" />
          <CodeBlock label="2. Set these in /etc/clamav/clamd.conf, then restart clamd" code={CLAMD_LIMITS} />
          <CodeBlock
            label="3. Restart Stowage with this setting"
            code="STOWAGE_CLAMD=unix:/run/clamav/clamd.ctl"
          />
          <p className="text-muted">
            For a daemon on another host, give <code className="inline-code">tcp://host:3310</code>. Keep
            StreamMaxLength above your largest file: what ClamAV cannot scan is never served.
          </p>
        </Warning>
      )}
      {!smtp && (
        <Warning
          title="Mail is not being sent"
          problem={`Invitations, password resets, intake codes and share links ${
            localMode ? 'are written to outbox/ in the data directory' : 'cannot be mailed'
          } until an SMTP server is set.`}
          remedy="Set up mail"
        >
          <CodeBlock label="Restart Stowage with these settings" code={MAIL_SETTINGS} />
          <p className="text-muted">
            For STARTTLS, use <code className="inline-code">smtp://</code> and end with{' '}
            <code className="inline-code">:587?requireTLS=true</code>. Percent-encode any @, : or / in the
            user name and password.
          </p>
        </Warning>
      )}
    </div>
  );
}

interface WarningProps {
  title: string;
  problem: string;
  remedy: string;
  children: ReactNode;
}

function Warning({ title, problem, remedy, children }: WarningProps): ReactNode {
  const { isAdministrator } = useMe().user;
  const [open, setOpen] = useState(false);
  const action = isAdministrator && (
    <Button size="sm" onClick={() => setOpen(true)}>
      {remedy}
    </Button>
  );
  return (
    <>
      <Banner tone="warning" title={title} action={action}>
        {problem} {!isAdministrator && 'This server’s administrator can set that up.'}
      </Banner>
      <Dialog size="lg" title={remedy} open={open} onClose={() => setOpen(false)}>
        <div className="space-y-4">{children}</div>
      </Dialog>
    </>
  );
}
