import { useEffect, useState } from 'preact/hooks';
import { type Answer, reasonOf } from '../popup/use-answer';

/** A question that is slow to answer is asked less often, so that asking takes a small part of the time. */
const REST_FACTOR = 3;

export interface Polled<T> extends Answer<T> {
  refresh(): void;
}

/** Asks again and again while the page can be seen, and at once when `inputs` change. A refusal keeps the last value. */
export function usePolled<T>(question: () => Promise<T>, restMs: number, inputs: unknown[] = []): Polled<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  const [round, setRound] = useState(0);
  const refresh = (): void => setRound((count) => count + 1);
  useEffect(() => {
    let isCurrent = true;
    let timer: number | undefined;
    const poll = async (): Promise<void> => {
      if (document.hidden) return;
      const beganAt = performance.now();
      const next = await question().then(
        (value) => ({ value, refusal: undefined }),
        (error) => ({ refusal: reasonOf(error) }),
      );
      if (!isCurrent) return;
      setAnswer((last) => ({ ...last, ...next }));
      timer = setTimeout(poll, Math.max(restMs, REST_FACTOR * (performance.now() - beganAt)));
    };
    void poll();
    document.addEventListener('visibilitychange', refresh);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', refresh);
    };
  }, [round, ...inputs]);
  return { ...answer, refresh };
}
