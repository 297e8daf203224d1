import type { ReactNode } from 'react';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import { Banner, Button, CodeBlock, Dialog, Form, UNSAVED_CHANGES } from '../../../../ui/index.ts';
import { changesTo, useEdits, useWorkspace, useWorkspaceMutation } from '../../../api/index.ts';
import { EmbedOriginsField } from './embed-origins-field.tsx';

/** The height holds where a site strips the script, and the frame then scrolls. */
function snippetOf({ url, name }: Intake): string {
  const frame = Object.assign(document.createElement('iframe'), {
    src: url,
    title: name,
    allow: 'screen-wake-lock',
  });
  frame.style.cssText = 'width: 100%; height: 720px; border: 0';
  return `${frame.outerHTML}\n<script src="${new URL('embed.js', url)}" async></script>`;
}

export function EmbedDialog({ intake, onClose }: { intake: Intake; onClose: () => void }): ReactNode {
  const canManage = useWorkspace().can('intake:manage');
  const edits = useEdits(intake, ({ embedOrigins }) => ({ embedOrigins }), { embedOrigins: 'the sites' });
  const save = useWorkspaceMutation((api) =>
    edits.save((wanted, latest) => api.patch(`/intakes/${intake.id}`, changesTo(latest, wanted))),
  );
  const sites = intake.embedOrigins;
  return (
    <Dialog
      size="lg"
      title="Embed in your site"
      description="Visitors send their files without leaving your page. The gate works as it does at the link."
      warning={edits.isEdited && UNSAVED_CHANGES}
      onClose={onClose}
    >
      <div className="space-y-5">
        {canManage && (
          <Form
            className="space-y-3"
            error={save.error}
            onSubmit={() => save.mutate(undefined, { onSuccess: edits.settle })}
          >
            <EmbedOriginsField
              value={edits.draft.embedOrigins}
              onChange={(embedOrigins) => edits.change({ embedOrigins })}
            />
            <Button type="submit" variant={edits.isEdited ? 'primary' : 'secondary'} loading={save.isPending}>
              Save sites
            </Button>
          </Form>
        )}
        {sites.length === 0 ? (
          <Banner>No site may embed it yet. The code shows here once one is saved.</Banner>
        ) : (
          <>
            <p role="status" className="wrap-anywhere">
              Paste this into a page on {new Intl.ListFormat('en', { type: 'disjunction' }).format(sites)}.
              {intake.status === 'draft' && ' It works once the intake is activated.'}
            </p>
            <CodeBlock wrap label="HTML" code={snippetOf(intake)} />
          </>
        )}
      </div>
    </Dialog>
  );
}
