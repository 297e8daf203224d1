import type { Flag, Time } from '../codec.ts';

/** There is none while encryption is off. Each is kept for ever, since blobs may depend on it. */
export interface DataKeyRow {
  /** Counts up. The newest key encrypts new blobs. */
  id: number;
  wrapped: string;
  /** Whether blobs from before encryption may be left. */
  has_plain_blobs: Flag;
}

export interface PlatformTables {
  data_keys: DataKeyRow;
  migrations: { name: string; applied_at: Time };
  /** Facts about the installation as a whole, one a row. */
  instance_facts: { name: string; value: string };
  /** SQLite only. A row goes when its job is done. */
  jobs: {
    id: string;
    name: string;
    payload: string;
    group_id: string | null;
    run_at: Time;
    failures: number;
  };
  /** The evidence that a blob may be removed. A row goes with its blob. */
  blob_removals: { key: string; remove_after: Time; created_at: Time };
  /** While there is one, no blob is removed. */
  blob_holds: { id: string; expires_at: Time };
  /** One for each running server, which removes it as it stops. The next to renew its own removes lapsed ones. */
  secret_holders: { id: string; server: string; key_id: string; expires_at: Time };
  /** One row for each use of a rate limit, kept until it leaves its window. */
  rate_hits: { id: string; bucket: string; taken_at: Time; expires_at: Time };
}
