import { useEffect, useState } from 'preact/hooks';

export interface Answer<T> {
  value?: T;
  refusal?: string;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Asks again when `inputs` have changed and then rested for `restMs`. The last answer stands until the next. */
export function useAnswer<T>(question: () => Promise<T>, inputs: unknown[], restMs = 0): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const next = await question().then(
        (value) => ({ value }),
        (error) => ({ refusal: reasonOf(error) }),
      );
      if (isCurrent) setAnswer(next);
    }, restMs);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, inputs);
  return answer;
}
