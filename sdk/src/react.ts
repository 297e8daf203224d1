'use client';

export {
  createUploadComponents,
  type Upload,
  type UploadComponents,
  type UploadComponentsOptions,
  type UploadProps,
  type UseUploadOptions,
} from './react/components.tsx';
export { StowageImage, type StowageImageProps } from './react/image.tsx';
export type { Message, Messages } from './react/messages.ts';
export type { Part } from './react/styles.ts';
export type { ListedFile, UploadProblem } from './react/types.ts';
