import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import {
  describeLevel,
  hasReached,
  quotaLevels,
  THRESHOLDS,
} from '../../../src/contract/dashboard/thresholds.ts';
import type { Usage } from '../../../src/contract/dashboard/usage.ts';
import { Banner, buttonClass } from '../../ui/index.ts';
import { useWorkspaceQuery } from '../api/queries.ts';
import { useMayPay, useWorkspace } from '../api/workspace.ts';

/** Above every page: that the workspace is suspended, or else the quota that is nearest its end. */
export function LimitBanner({ area }: { area: string | undefined }): ReactNode {
  const { id, suspension, canEverywhere } = useWorkspace();
  const mayPay = useMayPay();
  const enabled = !suspension && canEverywhere('workspace:view');
  const { data } = useWorkspaceQuery<{ usage: Usage }>('/usage', undefined, {
    enabled,
    refetchInterval: 60_000,
  });

  if (suspension) {
    return (
      <Banner tone="danger" title="This workspace is suspended" className="mb-6">
        The server’s administrator gave this reason: {suspension.reason}
      </Banner>
    );
  }
  const [fullest] = (enabled && data ? quotaLevels(data.usage, data.usage.limits) : [])
    .filter((level) => hasReached(level, THRESHOLDS[0]))
    .sort((one, other) => other.used / other.allowed - one.used / one.allowed);
  if (fullest === undefined) return null;
  const { title, detail } = describeLevel(fullest);
  const action = area !== 'billing' && (mayPay || area !== 'usage') && (
    <Link
      to={mayPay ? '/w/$workspaceId/billing' : '/w/$workspaceId/usage'}
      params={{ workspaceId: id }}
      className={buttonClass('secondary', 'sm')}
    >
      {mayPay ? 'See plans' : 'See usage'}
    </Link>
  );
  return (
    <Banner
      tone={hasReached(fullest, 100) ? 'warning' : 'info'}
      title={title}
      action={action}
      className="mb-6"
    >
      {detail}
    </Banner>
  );
}
