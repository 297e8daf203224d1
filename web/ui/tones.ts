import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';

export const STATUS_TONES = {
  info: { icon: Info, text: 'text-info', fill: 'bg-info-soft', border: 'border-info/25' },
  success: { icon: CircleCheck, text: 'text-success', fill: 'bg-success-soft', border: 'border-success/25' },
  warning: {
    icon: TriangleAlert,
    text: 'text-warning',
    fill: 'bg-warning-soft',
    border: 'border-warning/25',
  },
  danger: { icon: CircleAlert, text: 'text-danger', fill: 'bg-danger-soft', border: 'border-danger/25' },
};

export type StatusTone = keyof typeof STATUS_TONES;
