import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';

/** Fills the window when it is pressed. */
export function Picture({ url, description }: { url: string; description: string }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isLarge, setLarge] = useState(false);
  const enlarge = (): void => {
    setLarge(true);
    dialog.current?.showModal();
  };
  return (
    <>
      <button type="button" class="picture" title="Enlarge" onClick={enlarge}>
        <img class="screenshot" src={url} alt={description} />
      </button>
      <dialog ref={dialog} aria-label={description} closedby="any" onClose={() => setLarge(false)}>
        <form method="dialog">
          <button type="submit">Close</button>
        </form>
        {isLarge && <img src={url} alt="" />}
      </dialog>
    </>
  );
}
