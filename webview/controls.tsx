// The only file that knows the toolkit, which is archived upstream.
import { provideVSCodeDesignSystem, vsCodeButton, vsCodeTextField } from "@vscode/webview-ui-toolkit";
import { h, type ComponentChildren, type VNode } from "preact";

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeTextField());

export function Button(props: {
  appearance: "primary" | "secondary" | "icon";
  label: string;
  onClick: () => void;
  children: ComponentChildren;
}): VNode {
  const { appearance, label, onClick, children } = props;
  return h("vscode-button", { appearance, "aria-label": label, title: label, onClick }, children) as VNode;
}

export function TextField({ label, onInput }: { label: string; onInput: (value: string) => void }): VNode {
  const attributes = {
    "aria-label": label,
    placeholder: label,
    onInput: (event: Event) => onInput((event.currentTarget as HTMLInputElement).value),
  };
  return h("vscode-text-field", attributes) as VNode;
}
