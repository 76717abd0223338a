import { useState } from 'preact/hooks';
import { reasonOf } from './use-answer';

export interface Commander {
  isBusy: boolean;
  problem?: string;
  /** What the last command said when it succeeded. */
  news?: string;
  /** One at a time. What `work` throws becomes the problem, and a text that it gives becomes the news. */
  perform(work: () => Promise<unknown>): Promise<void>;
  reset(): void;
}

export function useCommand(): Commander {
  const [state, setState] = useState<Pick<Commander, 'isBusy' | 'problem' | 'news'>>({ isBusy: false });
  const perform = async (work: () => Promise<unknown>): Promise<void> => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      const news = await work();
      setState({ isBusy: false, news: typeof news === 'string' ? news : undefined });
    } catch (error) {
      setState({ isBusy: false, problem: reasonOf(error) });
    }
  };
  return { ...state, perform, reset: () => setState({ isBusy: state.isBusy }) };
}
