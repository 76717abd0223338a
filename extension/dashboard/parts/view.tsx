// What every view is given, and is built from.

import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { LiveRun, RunRecord } from '../../generated/protocol';
import { Icon, type IconName } from '../../popup/parts/icon';
import { lastScroll, type Route } from '../route';

export interface ViewProps {
  route: Route;
  live: LiveRun[];
  /** The newest first, without their steps. */
  runs: RunRecord[];
  /** The memory is the command line's, so advice names commands and not the popup. */
  isOfCli: boolean;
  refresh(): void;
}

interface TitleProps {
  title: string;
  about?: ComponentChildren;
  children?: ComponentChildren;
}

/** Takes the focus, as a new page would. */
export function Title({ title, about, children }: TitleProps): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    document.title = `${title} · Surefoot`;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, lastScroll());
  }, [title]);
  return (
    <div class="page-title">
      <div>
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {about && <p class="about">{about}</p>}
      </div>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

/** For when the control that had the focus is about to go. */
export function focusTitle(): void {
  document.querySelector('h1')?.focus({ preventScroll: true });
}

export function Panel({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="panel">
      <div class="panel-title">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="panel">
      <div class="placeholder">
        <span class="disc">
          <Icon name={icon} />
        </span>
        <h2>{title}</h2>
        <p>{children}</p>
      </div>
    </section>
  );
}

export function HowToRun({ isOfCli }: Pick<ViewProps, 'isOfCli'>): VNode {
  return isOfCli ? (
    <>
      Start one with <code>surefoot run --task FILE</code> on this memory.
    </>
  ) : (
    <>Open a site, and start one from Surefoot's button in the toolbar.</>
  );
}
