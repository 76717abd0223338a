// Scraps of markup, style and script for pages of several subjects.

export const style = (css) => `<style>${css}</style>`;

export const POPUP = `.popup { min-width: 160px; margin: 0; padding: 4px; border: 1px solid #888; background: #fff; list-style: none }
  [data-highlighted] { background: #dbeafe }`;

export const ARROW = '<svg width="16" height="16"><path d="M2 5l6 6 6-6"/></svg>';

export const CARDS = `<style>.cards { display: flex; gap: 16px }
  .card { min-width: 170px; padding: 12px; border: 1px solid #ccc; border-radius: 8px }</style>`;

// For a page's source: a local date as YYYY-MM-DD.
export const ISO_DATE = "const iso = (date) => date?.toLocaleDateString('sv');";

export const UIKIT = `import 'uikit/dist/css/uikit.css'; import UIkit from 'uikit';`;
