import type { Transaction } from './database/database.ts';
import type { Routes } from './http/routes.ts';
import type { SealedColumn } from './keys/sealed-columns.ts';
import type { Services } from './services.ts';

type Mount = (routes: Routes, services: Services) => void | Promise<void>;

/** What a feature gives `app` to wire. */
export interface Feature {
  /** Under `/api/v1`, behind an API key. Each route names its `config.keyPermissions`. */
  keyRoutes?: Mount;
  /** Under `/api/v1/workspaces/:workspaceId`, behind a cookie or an access token. Each names its `config.permission`. */
  workspaceRoutes?: Mount;
  /** At the root of the public URL; they do their own authentication. */
  openRoutes?: Mount;
  /** Under `/v1` on the CDN origin. Bodies are left unread. */
  edgeRoutes?: Mount;
  /** Where it stores sealed text, for a rotation of the secret to seal again. */
  sealedColumns?: SealedColumn[];
  /** Runs in every process, commands included: the place to add an outbox recorder. */
  setUp?(services: Services): void;
  /** Registers job handlers and schedules, in workers. */
  work?(services: Services): void;
  /** Starts work that the queue does not run, in workers. Returns the function that stops it. */
  startOwnWork?(services: Services): () => Promise<void>;
  /** Enqueues again all the work that its rows say is owed, after a restore. */
  resumeOwedWork?(services: Services): Promise<void>;
  /** Removes what it holds of a deleted project, in batches. May run twice. */
  purgeProject?(services: Services, projectId: string): Promise<void>;
  /** Ends what must not outlive a workspace by a moment, in the transaction that deletes it. A throw refuses that. */
  closeWorkspace?(services: Services, tx: Transaction, workspaceId: string): Promise<void>;
  /** Removes what it still holds of a deleted workspace once its projects are purged, in batches. Runs at least twice. */
  purgeWorkspace?(
    services: Services,
    workspace: { workspaceId: string; projectIds: string[] },
  ): Promise<void>;
}
