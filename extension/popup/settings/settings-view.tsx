import type { VNode } from 'preact';
import { Problem } from '../parts/problem';
import type { Tab } from '../tab';
import { useAnswer } from '../use-answer';
import { settings } from '../worker';
import { AttachForm } from './attach-form';
import { JudgeSettings } from './judge-settings';
import { ModelForm } from './model-form';
import { RetentionForm } from './retention-form';
import { TracesSettings } from './traces-settings';

export function SettingsView({ tab }: { tab: Tab }): VNode {
  const { value: stored, refusal } = useAnswer(() => settings({ type: 'read' }), []);
  return (
    <div class="scroller">
      <Problem reason={refusal} />
      {stored && <ModelForm purpose="planner" stored={stored.model} />}
      {stored && <JudgeSettings judging={stored.judging} judge={stored.judge} />}
      {stored && <TracesSettings stored={stored.traces} />}
      {stored && <RetentionForm runDays={stored.run_days} stepDays={stored.step_days} />}
      {stored && <AttachForm tab={tab} />}
    </div>
  );
}
