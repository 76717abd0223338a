import { render } from 'preact';
// In the tab that `surefoot dashboard` opens, this page is also the command line's way to the worker.
import '../bridge/main';
import { loadDrafts } from '../popup/drafts';
import { App } from './app';
import '../popup/styles/theme.css';
import '../popup/styles/layout.css';
import '../popup/styles/controls.css';
import '../popup/styles/run.css';
import '../popup/styles/macros.css';
import './styles/frame.css';
import './styles/parts.css';
import './styles/run.css';
import './styles/charts.css';

await loadDrafts();
render(<App />, document.body);
