import type { EventData, EventType } from '../../contract/events.ts';
import type { UploadSource } from '../../contract/schemas/files.ts';
import type { Transaction } from '../database/database.ts';

interface ProjectOrigin {
  projectId: string;
  /** How the file came in. */
  source: UploadSource;
  /** An endpoint that gets the event whatever its filters say: an intake's linked webhook. */
  linkedWebhookId?: string;
}

export type OutboxEvent = {
  [Type in EventType]: {
    type: Type;
    /** Its files have no URLs: whoever delivers it signs them. */
    data: EventData<Type>;
    workspaceId: string;
  } & (Type extends 'usage.threshold' ? unknown : ProjectOrigin);
}[EventType];

/** Stores what it will need in `tx`, and does nothing else. */
export type EventRecorder = (tx: Transaction, event: OutboxEvent) => Promise<void>;

/** Events are recorded in the transaction of the change that they tell of, so there is never one without the other. */
export class Outbox {
  readonly #recorders: EventRecorder[] = [];

  addRecorder(recorder: EventRecorder): void {
    this.#recorders.push(recorder);
  }

  async append(tx: Transaction, event: OutboxEvent): Promise<void> {
    for (const record of this.#recorders) await record(tx, event);
  }
}
