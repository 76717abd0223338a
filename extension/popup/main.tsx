import { render } from 'preact';
import { App } from './app';
import { loadDrafts } from './drafts';
import { isInPanel } from './side-panel';
import { currentTab } from './tab';
import './styles/theme.css';
import './styles/frame.css';
import './styles/layout.css';
import './styles/controls.css';
import './styles/run.css';
import './styles/macros.css';

document.body.classList.toggle('panel', isInPanel);
const [tab] = await Promise.all([currentTab(), loadDrafts()]);
render(<App openedOn={tab} />, document.body);
