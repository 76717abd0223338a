import type { VNode } from 'preact';
import type { RunRecord } from '../../generated/protocol';
import { Labelled } from '../../popup/parts/labelled';
import { Problem } from '../../popup/parts/problem';
import { STATUSES } from '../../popup/run/wording';
import { Empty, Panel, Title, type ViewProps } from '../parts/view';
import { linkTo, refine } from '../route';
import { Screenshot, Steps, useRecord } from '../run/record';
import { isWarm, moment, plannerOf, titleOf } from '../wording';
import { Differences } from './differences';
import { latestPair, type Pair } from './pairing';

/** An older run is compared from its own view. */
const MOST_CHOICES = 200;

export function CompareView({ route, runs }: ViewProps): VNode {
  const suggested = latestPair(runs);
  const named = (side: string) => runs.find((run) => run.id === route.query.get(side));
  const [left, right] = [named('left') ?? suggested?.[0], named('right') ?? suggested?.[1]];
  const title = (
    <Title
      title="Compare"
      about="A cold run works the route out. A warm one replays it, and verifies each step again."
    />
  );
  if (['left', 'right'].some((side) => route.query.has(side) && !named(side))) {
    return (
      <>
        {title}
        <Empty icon="clock" title="One of these runs has gone">
          It may have expired. <a href={linkTo('compare')}>Compare the latest runs</a>
        </Empty>
      </>
    );
  }
  if (!left || !right) {
    return (
      <>
        {title}
        <Empty icon="columns" title="It takes two runs">
          Run a goal, and then run it again. The second run replays what the first one learned.
        </Empty>
      </>
    );
  }
  const names = namesOf([left, right]);
  const choices = runs.filter((run, index) => index < MOST_CHOICES || run === left || run === right);
  const choose = (change: Record<string, string>) => refine({ left: left.id, right: right.id, ...change });
  return (
    <>
      {title}
      <section class="panel">
        <div class="split even">
          <Chooser label="First run" runs={choices} chosen={left} onChoose={(id) => choose({ left: id })} />
          <Chooser label="Second run" runs={choices} chosen={right} onChoose={(id) => choose({ right: id })} />
        </div>
        <Differences pair={[left, right]} names={names} />
      </section>
      <div class="split even">
        <Side key={`left ${left.id}`} id={left.id} name={names[0]} />
        <Side key={`right ${right.id}`} id={right.id} name={names[1]} />
      </div>
    </>
  );
}

function namesOf([left, right]: Pair): [string, string] {
  const isSimulated = [left, right].some((run) => run.report.driver === 'fixture');
  if (isSimulated || isWarm(left) === isWarm(right)) return ['First', 'Second'];
  return isWarm(right) ? ['Cold', 'Warm'] : ['Warm', 'Cold'];
}

interface ChooserProps {
  label: string;
  runs: RunRecord[];
  chosen: RunRecord;
  onChoose(id: string): void;
}

function Chooser({ label, runs, chosen, onChoose }: ChooserProps): VNode {
  return (
    <Labelled label={label}>
      {(naming) => (
        <select {...naming} value={chosen.id} onInput={(event) => onChoose(event.currentTarget.value)}>
          {runs.map((run) => (
            <option key={run.id} value={run.id}>
              {[moment(run.started_at), plannerOf(run), STATUSES[run.report.status].title, titleOf(run)].join(' · ')}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

function Side({ id, name }: { id: string; name: string }): VNode {
  const { value: run, refusal } = useRecord(id);
  return (
    <Panel title={`${name} run`} aside={<a href={linkTo('run', { id })}>Open the {name.toLowerCase()} run</a>}>
      <Problem reason={refusal} />
      {run && <Steps run={run} />}
      {run && <Screenshot run={run} />}
    </Panel>
  );
}
