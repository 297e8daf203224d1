import { useNavigate } from '@tanstack/react-router';
import { Eye } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import { MAX_TEXT_LENGTH } from '../../../../../src/contract/intakes/rules.ts';
import type { PreviewScreen } from '../../../../intake/preview.tsx';
import {
  Button,
  Card,
  Form,
  IconButton,
  Sheet,
  TextArea,
  TextField,
  toast,
  UNSAVED_CHANGES,
  useLeaveWarning,
} from '../../../../ui/index.ts';
import { useEdits, useWorkspaceMutation } from '../../../api/index.ts';
import { draftOfTemplate } from '../templates/template-draft.ts';
import { TemplatePicker } from '../templates/template-picker.tsx';
import type { IntakeReply } from '../use-intake.ts';
import { AccessCard } from './access-card.tsx';
import { BrandingCard } from './branding-card.tsx';
import { draftOf, LABELS, type SectionProps } from './draft.ts';
import { changesOf, checkCanOpen, requestOf } from './draft-request.ts';
import { FieldsCard } from './fields-card.tsx';
import { LanguageField } from './language-field.tsx';
import { NoticesCard } from './notices-card.tsx';
import { PreviewPane, screenShowing } from './preview-pane.tsx';
import { QuestionsCard } from './questions-card.tsx';
import { RemindersCard } from './reminders-card.tsx';
import { StorageCard } from './storage-card.tsx';

export function Builder({ saved, projectId }: { saved?: Intake; projectId: string }): ReactNode {
  const navigate = useNavigate();
  const [blank] = useState(() => draftOf(undefined, projectId));
  const edits = useEdits(saved, (intake) => (intake ? draftOf(intake, projectId) : blank), LABELS);
  const { draft, change, isEdited } = edits;
  useLeaveWarning(isEdited && UNSAVED_CHANGES);
  const [previewing, setPreviewing] = useState(false);
  const [screen, setScreen] = useState<PreviewScreen>('form');
  const activating = useRef(false);
  const section: SectionProps = {
    draft,
    saved,
    change,
  };
  const isDraft = !saved || saved.status === 'draft';

  const save = useWorkspaceMutation(
    async (api) => {
      const activate = activating.current;
      if (activate) checkCanOpen(draft);
      const { intake } = await edits.save((wanted, latest) =>
        latest
          ? api.patch<IntakeReply>(`/intakes/${latest.id}`, changesOf(wanted, latest, Date.now()))
          : api.post<IntakeReply>('/intakes', requestOf(wanted, blank, Date.now())),
      );
      // It is saved by now, so a refusal must not leave a form that would create it again.
      if (activate) await api.post(`/intakes/${intake.id}/activate`).catch(toast.error);
      return intake;
    },
    {
      success: 'Intake saved',
      onSuccess: ({ workspaceId, id }) =>
        navigate({
          to: '/w/$workspaceId/intakes/$intakeId',
          params: { workspaceId, intakeId: id },
          replace: true,
          ignoreBlocker: true,
        }),
    },
  );
  const submitButton = (label: string, activate: boolean): ReactNode => (
    <Button
      type="submit"
      variant={activate || !isDraft ? 'primary' : 'secondary'}
      loading={save.isPending && activating.current === activate}
      onClick={() => {
        if (!save.isPending) activating.current = activate;
      }}
    >
      {label}
    </Button>
  );
  const preview = <PreviewPane draft={draft} chosen={screen} onChoose={setScreen} />;

  return (
    <div
      onFocusCapture={({ target }) => setScreen(screenShowing(target.getAttribute('name') ?? '') ?? screen)}
      className="grid items-start gap-6 xl:grid-cols-[minmax(0,1fr)_24rem]"
    >
      <Form
        className="min-w-0 space-y-6 [&_*]:scroll-mb-24"
        error={save.error}
        onSubmit={() => save.mutate()}
      >
        {!saved && (
          <TemplatePicker
            isEdited={isEdited}
            onChoose={(settings) => change(draftOfTemplate(settings, draft))}
          />
        )}
        <Card>
          <div className="space-y-5">
            <TextField
              required
              label="Title"
              name="name"
              maxLength={100}
              placeholder="Documents for your application"
              value={draft.name}
              onChange={(name) => section.change({ name })}
            />
            <TextArea
              optional
              label="Welcome text"
              name="branding.welcomeText"
              rows={2}
              maxLength={MAX_TEXT_LENGTH}
              value={draft.welcomeText}
              onChange={(welcomeText) => section.change({ welcomeText })}
            />
            <LanguageField {...section} />
          </div>
        </Card>
        <FieldsCard {...section} />
        <QuestionsCard {...section} />
        <AccessCard {...section} />
        <RemindersCard {...section} />
        <BrandingCard {...section} />
        <StorageCard {...section} />
        <NoticesCard {...section} />
        <div className="sticky bottom-3 z-10 flex items-center justify-end gap-2 rounded-xl border bg-surface p-2.5 shadow-float">
          <IconButton
            icon={Eye}
            label="Preview"
            variant="secondary"
            className="mr-auto xl:hidden"
            onClick={() => setPreviewing(true)}
          />
          <p role="status" className="mr-auto pl-2 text-muted max-sm:sr-only">
            {isEdited ? 'Unsaved changes' : 'No changes yet'}
          </p>
          {submitButton(isDraft ? 'Save draft' : 'Save changes', false)}
          {isDraft && submitButton('Save and activate', true)}
        </div>
      </Form>
      <aside
        aria-label="Live preview"
        className="sticky top-6 h-[calc(100dvh-3rem)] max-h-[52rem] max-xl:hidden"
      >
        {preview}
      </aside>
      {previewing && (
        <Sheet title="Preview" onClose={() => setPreviewing(false)}>
          {preview}
        </Sheet>
      )}
    </div>
  );
}
