import type { ReactNode } from 'react';
import { ListInput } from '../../../ui/index.ts';
import { parseOrigin } from './parse-origin.ts';

export function OriginsField(props: { value: string[]; onChange: (origins: string[]) => void }): ReactNode {
  return (
    <ListInput
      label="Allowed origins"
      name="uploadCorsOrigins"
      optional
      placeholder="https://app.example.com"
      hint="The sites whose pages may upload to this project. Paste one address or many. Uploads from servers, the dashboard and intakes need none."
      parse={parseOrigin}
      {...props}
    />
  );
}
