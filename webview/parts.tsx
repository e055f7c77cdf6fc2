import type { ComponentChildren, VNode } from "preact";
import { ACTIONS, type Action } from "./actions.ts";
import { Button } from "./controls.tsx";
import { act } from "./host.ts";
import type { Look } from "./looks.ts";
import type { Target } from "./messages.ts";

export function Icon({ icon, tone = "plain" }: Partial<Look> & { icon: string }): VNode {
  const names = icon.replace("~", " codicon-modifier-");
  return <span class={`codicon codicon-${names} ${tone}`} aria-hidden="true" />;
}

export function Section(props: { title: string; note?: string; children: ComponentChildren }): VNode {
  return (
    <section aria-label={props.title}>
      <h2>
        {props.title} <span class="muted">{props.note}</span>
      </h2>
      {props.children}
    </section>
  );
}

export function Link(props: { action: Action; target: Target; children: ComponentChildren }): VNode {
  return (
    <button class="link" onClick={() => act(props.action, props.target)}>
      {props.children}
    </button>
  );
}

export function Buttons(props: {
  actions: Action[];
  target: Target;
  primary?: Action;
  iconsOnly?: boolean;
  children?: ComponentChildren;
}): VNode {
  const { actions, target, primary, iconsOnly, children } = props;
  return (
    <div class="buttons">
      {actions.map((action) => (
        <Button
          key={action}
          appearance={iconsOnly ? "icon" : action === primary ? "primary" : "secondary"}
          label={ACTIONS[action].label}
          onClick={() => act(action, target)}
        >
          {iconsOnly ? <Icon icon={ACTIONS[action].icon} /> : ACTIONS[action].label}
        </Button>
      ))}
      {children}
    </div>
  );
}
