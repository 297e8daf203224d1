import type { ReactNode } from 'react';
import { canFrame } from '../../../../../src/contract/origins.ts';
import { ListInput } from '../../../../ui/index.ts';
import { parseOrigin } from '../../projects/parse-origin.ts';

function parseSite(typed: string): ReturnType<typeof parseOrigin> {
  const parsed = parseOrigin(typed);
  if ('problem' in parsed || canFrame(parsed.value)) return parsed;
  return {
    problem: `Browsers cannot allow “${typed}” to embed a page. Give a site such as https://www.example.com.`,
  };
}

export function EmbedOriginsField(props: {
  value: string[];
  onChange: (origins: string[]) => void;
}): ReactNode {
  return (
    <ListInput
      label="Sites that may embed it"
      name="embedOrigins"
      placeholder="https://www.example.com"
      hint="No other site can show the page. An address with “www.” and one without are two sites."
      parse={parseSite}
      {...props}
    />
  );
}
