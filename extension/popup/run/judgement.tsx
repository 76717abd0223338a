import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Report } from '../../generated/protocol';
import { getDraft } from '../drafts';
import { keepFinish, LAST_FORM, type LastForm, lastingPart } from '../form/finishes';
import { Feedback } from '../parts/feedback';
import { Signs } from '../parts/signs';
import { useCommand } from '../use-command';

/** For a run that named no sign of success: what the page answered, and the person's word on it. */
export function Judgement({ report }: { report: Report }): VNode {
  const signs = report.page?.answer ?? [];
  const [chosen, choose] = useState(signs[0]);
  const command = useCommand();
  const accept = async (): Promise<string> => {
    const form = getDraft<LastForm>(LAST_FORM);
    if (!form || chosen === undefined) return 'Good. The page showed nothing to look for next time.';
    const evidence = lastingPart(chosen, form.values);
    await keepFinish(form.key, { sign: 'text', evidence });
    return `Next time, this form is done when the page shows “${evidence}”.`;
  };
  const reject = async (): Promise<string> =>
    'Nothing is kept for next time. Check on the site before you send it again.';
  return (
    <section class="card">
      {signs.length > 0 ? (
        <Signs title="The page answered" signs={signs} chosen={chosen} onChoose={choose} />
      ) : (
        <p>No new text appeared on the page.</p>
      )}
      {report.writes.length === 0 && <p>Nothing was seen to reach the server.</p>}
      <Feedback of={command} />
      {!command.news && (
        <div class="row">
          <button type="button" class="wide" onClick={() => command.perform(reject)}>
            No
          </button>
          <button type="button" class="wide" onClick={() => command.perform(accept)}>
            Yes, it worked
          </button>
        </div>
      )}
    </section>
  );
}
