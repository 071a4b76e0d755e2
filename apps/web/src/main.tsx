import '@fontsource-variable/inter/wght.css';
import './design/global.css';
import '@mantine/core/styles.layer.css';
import '@mantine/notifications/styles.layer.css';

import { TransportProvider } from '@connectrpc/connect-query';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { RouterProvider } from '@tanstack/react-router';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { guardGestures } from './api/gestures.js';
import { queryClient } from './api/query-client.js';
import { transport } from './api/clients.js';
import { cssVariables, theme } from './design/theme.js';
import { router } from './routes/router.js';

guardGestures();

createRoot(document.getElementById('app') as HTMLElement).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <TransportProvider transport={transport}>
        <QueryClientProvider client={queryClient}>
          <RouterProvider router={router} />
          <Notifications position="bottom-right" autoClose={10_000} limit={3} />
        </QueryClientProvider>
      </TransportProvider>
    </MantineProvider>
  </StrictMode>,
);
