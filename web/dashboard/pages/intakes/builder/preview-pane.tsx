import type { ReactNode } from 'react';
import type { IntakeMetadata } from '../../../../../src/contract/intakes/visitor.ts';
import { IntakePreview, type PreviewScreen } from '../../../../intake/preview.tsx';
import { hasGate } from '../../../../intake/visit/visit-state.ts';
import { Select } from '../../../../ui/index.ts';
import { useProjects } from '../../../api/index.ts';
import { isColor } from './branding-card.tsx';
import type { Draft } from './draft.ts';
import { toQuestion } from './draft-questions.ts';
import { expiryOf, toBytes } from './draft-request.ts';
import { usePlanFileSize } from './use-plan-file-size.ts';

const SCREENS = [
  { value: 'gate', label: 'Gate' },
  { value: 'form', label: 'Upload form' },
  { value: 'receipt', label: 'Receipt' },
  { value: 'closed', label: 'Closed link' },
] as const;

function metadataOf(
  draft: Draft,
  screen: PreviewScreen,
  planFileSize: number,
  extraExtensions: string[],
): IntakeMetadata {
  return {
    name: draft.name.trim() || 'Untitled intake',
    status: screen === 'closed' ? 'disabled' : 'active',
    accessMode: draft.accessMode,
    uploadFields: draft.fields.map((field, at) => ({
      ...field,
      key: field.key ?? field.id,
      label: field.label.trim() || `Field ${at + 1}`,
    })),
    maxFileSize: Math.min(toBytes(draft.maxFileMegabytes) || planFileSize, planFileSize),
    extraExtensions,
    branding: {
      logoUrl: draft.logo,
      color: isColor(draft.color) ? draft.color : null,
      welcomeText: draft.welcomeText.trim() || null,
      thankYouText: draft.thankYouText.trim() || null,
    },
    language: draft.language,
    questions: draft.questions,
    customQuestions: draft.customQuestions.map((question, at) => ({
      ...toQuestion(question),
      key: question.id,
      label: question.label.trim() || `Question ${at + 1}`,
    })),
    expiresAt: expiryOf(draft, Date.now()),
  };
}

/** The screen on which the control with this name shows its effect. */
export function screenShowing(name: string): PreviewScreen | undefined {
  if (name === 'branding.thankYouText') return 'receipt';
  if (name === 'password' || name === 'allowedEmails') return 'gate';
  return /^(uploadFields|questions|customQuestions|branding\.welcomeText|maxFileSize)/.test(name)
    ? 'form'
    : undefined;
}

interface PreviewPaneProps {
  draft: Draft;
  chosen: PreviewScreen;
  onChoose: (screen: PreviewScreen) => void;
}

export function PreviewPane({ draft, chosen, onChoose }: PreviewPaneProps): ReactNode {
  const project = useProjects().data?.find(({ id }) => id === draft.projectId);
  const intake = metadataOf(draft, chosen, usePlanFileSize(), project?.extraExtensions ?? []);
  const screen = chosen === 'gate' && !hasGate(intake) ? 'form' : chosen;
  return (
    <div className="flex h-full flex-col overflow-hidden rounded-xl border bg-surface shadow-card">
      <div className="flex items-center justify-between gap-3 border-b py-2 pr-2 pl-4">
        <h2 className="font-semibold">What visitors see</h2>
        <Select
          hideLabel
          label="Screen"
          value={screen}
          options={SCREENS.filter(({ value }) => value !== 'gate' || hasGate(intake))}
          onChange={onChoose}
        />
      </div>
      <section
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and nothing in it takes the focus
        tabIndex={0}
        aria-label="The visitor’s page"
        className="relative min-h-0 flex-1 overflow-y-auto bg-canvas -outline-offset-2"
      >
        <IntakePreview intake={intake} screen={screen} />
      </section>
    </div>
  );
}
