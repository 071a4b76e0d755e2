import { createTheme, type CSSVariablesResolver, type MantineColorsTuple } from '@mantine/core';

const shades = (colors: string) => colors.split(' ') as unknown as MantineColorsTuple;

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  fontFamilyMonospace: "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace",
  fontSizes: { xs: '0.75rem', sm: '0.8125rem', md: '0.875rem', lg: '1rem', xl: '1.25rem' },
  headings: {
    fontWeight: '600',
    sizes: {
      h1: { fontSize: '1.375rem', lineHeight: '1.3' },
      h2: { fontSize: '0.9375rem', lineHeight: '1.4' },
      h3: { fontSize: '0.8125rem', lineHeight: '1.4' },
    },
  },
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  black: '#1a1d24',
  primaryColor: 'brand',
  primaryShade: { light: 7, dark: 6 },
  colors: {
    brand: shades(
      '#eef3ff #dde6fd #bccdfa #97b2f7 #7c9ff5 #5582ee #3868e3 #2757d6 #1f48b5 #1b3a8c',
    ),
    gray: shades('#f8f9fb #f1f2f5 #e8eaee #dfe2e8 #d3d7de #868d9b #626977 #4a505c #30353f #1a1d24'),
    dark: shades('#e4e6eb #bcc1cb #969dab #757c8a #32363f #282b33 #1f2228 #17191e #121418 #0d0e11'),
  },
  components: {
    Button: {
      defaultProps: { size: 'xs', fz: 'sm', fw: 500 },
      styles: { section: { marginInline: 0 }, inner: { gap: 6 } },
    },
    Combobox: { defaultProps: { shadow: 'md' } },
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    InputWrapper: {
      styles: {
        label: { fontWeight: 500, marginBottom: 4 },
        description: { fontSize: 12 },
        error: { fontSize: 12 },
      },
    },
    Menu: { defaultProps: { shadow: 'md', position: 'bottom-end' } },
    Modal: {
      defaultProps: {
        radius: 10,
        padding: 'lg',
        yOffset: '10vh',
        overlayProps: { backgroundOpacity: 0.4 },
        transitionProps: { duration: 120 },
        closeButtonProps: { 'aria-label': 'Close' },
      },
      styles: {
        title: { fontWeight: 600, fontSize: '0.9375rem' },
        content: { border: '1px solid var(--line)' },
      },
    },
    Switch: { defaultProps: { withThumbIndicator: false } },
  },
});

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: { '--mantine-color-error': 'var(--bad)' },
  dark: {
    '--mantine-color-error': 'var(--bad)',
    '--mantine-color-default-color': 'var(--text)',
    '--mantine-color-disabled': 'var(--line)',
  },
});
