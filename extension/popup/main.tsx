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
// The popup hangs below the browser's toolbar, and is cut off at the foot of the screen.
const TOOLBAR_HEIGHT = 130;
if (!isInPanel) document.body.style.maxHeight = `${screen.availHeight - TOOLBAR_HEIGHT}px`;
const [tab] = await Promise.all([currentTab(), loadDrafts()]);
render(<App openedOn={tab} />, document.body);
