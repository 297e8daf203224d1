import { type ReactNode, useEffect, useState } from 'react';
import { allowedExtensions } from '../../src/contract/intakes/rules.ts';
import type { IntakeMetadata, VisitorSubmission } from '../../src/contract/intakes/visitor.ts';
import { switchLanguage, words } from './language.ts';
import { ClosedScreen } from './screens/closed-screen.tsx';
import { FormScreen } from './screens/form-screen.tsx';
import { GateScreen } from './screens/gate-screen.tsx';
import { ReceiptScreen } from './screens/receipt-screen.tsx';
import { hasGate } from './visit/visit-state.ts';

export type PreviewScreen = 'gate' | 'form' | 'receipt' | 'closed';

function sampleReceipt({ uploadFields, accessMode }: IntakeMetadata): VisitorSubmission {
  const now = new Date().toISOString();
  return {
    submissionId: '00000000-0000-0000-0000-000000000000',
    status: 'submitted',
    email: accessMode === 'email_verify' ? 'visitor@example.com' : null,
    answers: {},
    responses: {},
    reviewStatus: null,
    files: uploadFields.map((field) => ({
      uploadId: field.id,
      fileId: field.id,
      fieldId: field.id,
      fieldKey: field.key,
      fieldLabel: field.label,
      name: `example.${allowedExtensions(field)[0]}`,
      sizeBytes: 240 * 1024,
      status: 'COMPLETED',
      failureReason: null,
    })),
    deletedFileCount: 0,
    expiresAt: now,
    completedAt: now,
  };
}

/**
 * The visitor's own screens, as a picture that fills its container. It makes no request but for the logo and the language.
 * An intake without a gate shows its form for `gate`.
 */
export function IntakePreview({
  intake,
  screen,
}: {
  intake: IntakeMetadata;
  screen: PreviewScreen;
}): ReactNode {
  const [, setWords] = useState(words);
  useEffect(() => {
    // Left to each visitor's browser, it is shown in the dashboard's language.
    void switchLanguage(intake.language ?? 'en').then(() => setWords(words));
  }, [intake.language]);
  const shown = screen === 'gate' && !hasGate(intake) ? 'form' : screen;
  return (
    <div inert className="flex min-h-full flex-col">
      {shown === 'gate' && <GateScreen intake={intake} />}
      {shown === 'form' && (
        <FormScreen
          intake={intake}
          state={{ rows: [], answers: {}, responses: {}, refusals: 0, fieldLabels: {} }}
        />
      )}
      {shown === 'receipt' && <ReceiptScreen intake={intake} receipt={sampleReceipt(intake)} />}
      {shown === 'closed' && <ClosedScreen intake={intake} />}
    </div>
  );
}
