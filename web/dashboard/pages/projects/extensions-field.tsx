import type { ReactNode } from 'react';
import { normalizeExtension } from '../../../../src/contract/file-names.ts';
import { isSupported } from '../../../../src/contract/file-types.ts';
import { ListInput } from '../../../ui/index.ts';

function parse(typed: string): { value: string } | { problem: string } {
  const value = normalizeExtension(typed);
  if (value === undefined)
    return {
      problem: `"${typed}" is not an extension. Give what follows the last dot of a name, such as tif.`,
    };
  return isSupported(value) ? { problem: `Every project takes .${value} files already.` } : { value };
}

export function ExtensionsField(props: {
  value: string[];
  onChange: (extensions: string[]) => void;
}): ReactNode {
  return (
    <ListInput
      label="Extra file types"
      name="extraExtensions"
      optional
      placeholder="tif, eml, dwg"
      hint="Extensions to take besides the usual images, documents, media and archives, or * for any file. They are scanned too, and programs are still refused."
      parse={parse}
      {...props}
    />
  );
}
