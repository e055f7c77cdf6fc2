// The only file that knows the toolkit, which is archived upstream.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
} from "@vscode/webview-ui-toolkit";
import { h, type ComponentChildren, type VNode } from "preact";

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeDropdown(), vsCodeOption(), vsCodeTextField());

function valueOf(event: Event): string {
  return (event.currentTarget as HTMLInputElement).value;
}

export function Button(props: {
  appearance: "primary" | "secondary" | "icon";
  label: string;
  onClick: () => void;
  children: ComponentChildren;
}): VNode {
  const { appearance, label, onClick, children } = props;
  return h("vscode-button", { appearance, "aria-label": label, title: label, onClick }, children) as VNode;
}

export function Dropdown<T extends string>(props: {
  label: string;
  value: T;
  options: Record<T, string>;
  onChange: (value: T) => void;
}): VNode {
  const { label, value, options, onChange } = props;
  const attributes = { "aria-label": label, value, onChange: (event: Event) => onChange(valueOf(event) as T) };
  const items = Object.entries<string>(options).map(([key, text]) =>
    h("vscode-option", { key, value: key, selected: key === value }, text),
  );
  return h("vscode-dropdown", attributes, items) as VNode;
}

export function TextField({ label, onInput }: { label: string; onInput: (value: string) => void }): VNode {
  const attributes = { "aria-label": label, placeholder: label, onInput: (event: Event) => onInput(valueOf(event)) };
  return h("vscode-text-field", attributes) as VNode;
}
