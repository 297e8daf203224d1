import type { ReactNode } from 'react';
import type { Submission } from '../../../../../src/contract/intakes/inbox.ts';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import { showResponse } from '../../../../intake/visit/responses.ts';
import { capitalize } from '../../../../ui/index.ts';

interface ResponseListProps {
  intake: Intake;
  submission: Submission;
  /** Starts with the name, reference and note. */
  withAnswers?: boolean;
}

/** Each under its question as it was worded then, since a question can be a whole paragraph. */
export function ResponseList({ intake, submission, withAnswers }: ResponseListProps): ReactNode {
  const { answers, responses, responseLabels } = submission;
  const items = [
    ...Object.entries(withAnswers ? answers : {}).map(([key, text]) => [`.${key}`, capitalize(key), text]),
    ...Object.entries(responses).map(([key, value]) => [
      key,
      responseLabels[key],
      showResponse(intake, key, value),
    ]),
  ];
  if (items.length === 0) return null;
  return (
    <dl className="space-y-2.5 wrap-anywhere">
      {items.map(([key, label, text]) => (
        <div key={key}>
          <dt className="text-[0.8125rem] text-muted">{label}</dt>
          <dd className="whitespace-pre-wrap">
            <bdi>{text}</bdi>
          </dd>
        </div>
      ))}
    </dl>
  );
}
