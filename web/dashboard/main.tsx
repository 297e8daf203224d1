import { QueryClientProvider } from '@tanstack/react-query';
import { RouterProvider } from '@tanstack/react-router';
import { setNonce } from 'get-nonce';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Toaster } from '../ui/index.ts';
import { queryClient } from './api/query-client.ts';
import { router } from './router.ts';
import { applyTheme } from './shell/theme.ts';

// Dialogs lock scrolling with a style element, which the content security policy admits only by this nonce.
setNonce(document.querySelector<HTMLMetaElement>('meta[name="style-nonce"]')?.nonce ?? '');
applyTheme();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={router} />
      <Toaster />
    </QueryClientProvider>
  </StrictMode>,
);
