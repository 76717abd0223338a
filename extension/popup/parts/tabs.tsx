import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Icon, type IconName } from './icon';

interface Props<Name> {
  label: string;
  tabs: readonly { name: Name; icon: IconName }[];
  chosen: Name;
  onChoose(name: Name): void;
  children: ComponentChildren;
}

/** The ARIA tabs pattern: one stop for the Tab key, and arrows within it. */
export function Tabs<Name extends string>({ label, tabs, chosen, onChoose, children }: Props<Name>): VNode {
  const id = useId();
  const at = tabs.findIndex((tab) => tab.name === chosen);
  const chosenButton = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const isArriving = document.activeElement === document.body;
    chosenButton.current?.focus(isArriving ? { focusVisible: false } : {});
  }, [chosen]);

  const move = (event: KeyboardEvent): void => {
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : tabs.at(to % tabs.length);
    if (!next) return;
    event.preventDefault();
    onChoose(next.name);
  };
  return (
    <>
      <div role="tablist" aria-label={label} onKeyDown={move}>
        {tabs.map(({ name, icon }, index) => (
          <button
            key={name}
            ref={index === at ? chosenButton : null}
            id={`${id}-${index}`}
            type="button"
            role="tab"
            aria-selected={index === at}
            aria-controls={id}
            tabIndex={index === at ? 0 : -1}
            onClick={() => onChoose(name)}
          >
            <Icon name={icon} />
            {name}
          </button>
        ))}
      </div>
      <div id={id} class="column" role="tabpanel" aria-labelledby={`${id}-${at}`}>
        {children}
      </div>
    </>
  );
}
