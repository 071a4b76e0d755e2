import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  plugins: [react()],
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // In kB, before compression. A browser test holds the first load to its real budget.
    chunkSizeWarningLimit: 800,
  },
});
