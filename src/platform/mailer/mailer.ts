export interface Mail {
  /** One bare address. */
  to: string;
  subject: string;
  text: string;
  html: string;
  /** One bare address. */
  replyTo?: string;
  /** A POST to it stops mail of this kind (RFC 8058). */
  unsubscribeUrl?: string;
}

export class MailError extends Error {
  constructor(
    message: string,
    readonly code: string | undefined,
    /** The mail certainly did not go, and may go later. */
    readonly mayRetry: boolean,
  ) {
    super(message);
  }
}

export interface Mailer {
  /** Resolves once the mail is handed over. Rejects with an error whose message any member may read. */
  send(mail: Mail): Promise<void>;
  /** Connects and signs in without sending, where there is a server to do that with. */
  check?(): Promise<void>;
}
