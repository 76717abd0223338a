import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AttachCall } from '../../generated/protocol';
import { Checkbox } from '../parts/checkbox';
import { Problem } from '../parts/problem';
import { capitalize } from '../run/wording';
import { siteOf, type Tab } from '../tab';
import { useAnswer } from '../use-answer';
import { attach } from '../worker';

export function AttachForm({ tab }: { tab: Tab }): VNode | null {
  const [call, setCall] = useState<AttachCall>({ type: 'read' });
  const { value: state, refusal } = useAnswer(() => attach(call), [call]);
  if (!state) return <Problem reason={refusal} />;
  const site = siteOf(tab.url);
  const isOn = call.type === 'allow' ? call.is_on : state.is_on;
  const isGiven = 'tab' in call ? call.type === 'give' : state.given.includes(tab.id);
  return (
    <section class="card" aria-label="Command line">
      <Checkbox isTicked={isOn} onChange={(is_on) => setCall({ type: 'allow', is_on })}>
        Let the command line use this browser
      </Checkbox>
      {isOn && site && (
        <Checkbox isTicked={isGiven} onChange={(gives) => setCall({ type: gives ? 'give' : 'take_back', tab: tab.id })}>
          Give it this tab, while it is on {site}
        </Checkbox>
      )}
      <p class="hint">
        Any program of yours that runs Surefoot with --attach can then open tabs here and act in them, signed in as you.
        It cannot see your other tabs, or the keys, macros and runs kept here.
      </p>
      {state.is_on && !state.problem && (
        <p class="notice good" role="status">
          {state.is_in_use ? 'A command is attached.' : 'Ready for --attach.'}
        </p>
      )}
      <Problem reason={state.problem ? capitalize(state.problem) : undefined} />
    </section>
  );
}
