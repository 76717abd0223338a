import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Checkbox } from '../../popup/parts/checkbox';
import { capitalize } from '../../popup/run/wording';
import { read } from '../calls';
import { Picture } from '../parts/picture';
import { Panel } from '../parts/view';
import { usePolled } from '../use-polled';

const FRAME_MS = 500;

/** The page is captured only when this asks, so not once it is hidden or turned off. */
export function PageView({ id }: { id: string }): VNode {
  const [isOn, setOn] = useState(true);
  const toggle = (
    <Checkbox isTicked={isOn} onChange={setOn}>
      Watch
    </Checkbox>
  );
  return (
    <div class="sticky">
      <Panel title="The page" aside={toggle}>
        {isOn ? <Frames id={id} /> : <p class="blank">The page is not being captured.</p>}
      </Panel>
    </div>
  );
}

function Frames({ id }: { id: string }): VNode {
  const preview = usePolled(() => read({ type: 'preview', id }, 'preview'), FRAME_MS).value?.preview;
  const last = useRef<string>(undefined);
  if (preview?.type === 'image') last.current = preview.url;
  const why = preview?.type === 'withheld' ? `${capitalize(preview.reason)}.` : undefined;
  if (!last.current) return <p class="blank">{why ?? 'Waiting for the page…'}</p>;
  return (
    <>
      <Picture url={last.current} description="The run's page, live" />
      <p class="hint">{why ? `An earlier picture. ${why}` : 'Secrets are masked, and these pictures are not kept.'}</p>
    </>
  );
}
