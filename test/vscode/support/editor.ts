import { chromium, type Locator, type Page } from "playwright-core";
import { startCodeServer, type ServerOptions } from "./code-server.ts";
import { chromiumPath } from "./programs.ts";

const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-domain-reliability",
  "--disable-sync",
  "--no-pings",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** A real VS Code with the packaged extension, on a folder or a `.code-workspace` file. */
export async function openEditor({ folder, ...options }: ServerOptions & { folder: string }) {
  const server = await startCodeServer(options);
  const browser = await chromium.launch({
    executablePath: chromiumPath(),
    args: OFFLINE,
    chromiumSandbox: process.getuid?.() !== 0,
  });
  const close = () => browser.close().finally(server.close);

  async function openWindow(path: string) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(60_000);
    const kind = path.endsWith(".code-workspace") ? "workspace" : "folder";
    await page.goto(`${server.url}/?${kind}=${encodeURIComponent(path)}`);
    const window = new EditorWindow(page);
    await window.ready();
    return window;
  }

  try {
    return Object.assign(await openWindow(folder), { server, openWindow, close });
  } catch (error) {
    await close();
    throw error;
  }
}

export type Editor = Awaited<ReturnType<typeof openEditor>>;

/** Repeats what the editor may swallow while it redraws. */
export async function retried(attempt: () => Promise<unknown>, tries = 20) {
  try {
    await attempt();
  } catch (error) {
    if (tries === 1) throw error;
    await retried(attempt, tries - 1);
  }
}

const BRIEFLY = { timeout: 3000 };

export class EditorWindow {
  readonly page: Page;
  readonly picker: Locator;
  readonly input: Locator;

  constructor(page: Page) {
    this.page = page;
    this.picker = page.locator(".quick-input-widget");
    this.input = this.picker.locator(".quick-input-box input");
  }

  async ready() {
    await this.page.waitForFunction(() => performance.getEntriesByName("code/didLoadExtensions").length > 0);
  }

  /** Runs a command by its whole title in the palette. */
  command(title: string) {
    return this.quickOpen(`>${title}`, title);
  }

  async openFile(path: string) {
    const name = path.split("/").at(-1)!;
    await this.quickOpen(path, name);
    await this.activeTab().filter({ hasText: name }).waitFor();
  }

  reload() {
    return this.loadAnew("Developer: Reload Window");
  }

  /** Ends the extension host. A page that is only closed may look like a lost connection, for which it waits. */
  closeFolder() {
    return this.loadAnew("Workspaces: Close Workspace");
  }

  /** Waits for the picker or input box with this placeholder. */
  async asked(placeholder: string) {
    await this.picker.getByPlaceholder(placeholder).waitFor();
  }

  pickerRow(label: string) {
    return this.picker
      .locator(".monaco-list-row")
      .filter({ has: this.page.locator(".label-name").getByText(label, { exact: true }) });
  }

  async pick(label: string) {
    await this.pickerRow(label).first().click();
  }

  async type(placeholder: string, text: string) {
    await this.asked(placeholder);
    await this.input.fill(text);
    await this.input.press("Enter");
  }

  /** Toasts fade after a while, so this looks in the notification centre. */
  async notification(text: string | RegExp) {
    const item = this.page.locator(".notifications-center .notification-list-item").filter({ hasText: text }).first();
    await retried(async () => {
      if (!(await this.page.locator(".notifications-center.visible").isVisible()))
        await this.page.locator('[id="status.notifications"]').click(BRIEFLY);
      await item.waitFor(BRIEFLY);
    }, 30);
    return item;
  }

  async pressInNotification(text: string | RegExp, button: string) {
    await (await this.notification(text)).getByRole("button", { name: button, exact: true }).click();
    await this.hideNotifications();
  }

  async hideNotifications() {
    const hide = this.page.locator(".notifications-center.visible .codicon-notifications-hide");
    // The centre also closes by itself when its last notification goes.
    if (await hide.isVisible()) await hide.click({ timeout: 1000 }).catch(() => {});
  }

  dialog() {
    return this.page.locator(".monaco-dialog-box");
  }

  async pressInDialog(button: string) {
    await this.dialog().getByRole("button", { name: button, exact: true }).click();
  }

  /** A row of the sidebar, by its label. */
  row(label: string | RegExp) {
    const name = this.page.locator(".label-name").getByText(label, { exact: true });
    return this.page.locator(".sidebar").getByRole("treeitem").filter({ has: name }).first();
  }

  async expand(label: string | RegExp) {
    const row = this.row(label);
    await row.and(this.page.locator("[aria-expanded]")).waitFor();
    await retried(async () => {
      if ((await row.getAttribute("aria-expanded")) === "false") await row.locator(".monaco-tl-twistie").click(BRIEFLY);
      await row.and(this.page.locator('[aria-expanded="true"]')).waitFor(BRIEFLY);
    });
  }

  async pressOnRow(label: string | RegExp, button: string) {
    await retried(async () => {
      await this.row(label).hover(BRIEFLY);
      await this.row(label).getByRole("button", { name: button, exact: true }).click(BRIEFLY);
    });
  }

  async chooseFromRowMenu(label: string | RegExp, item: string | RegExp) {
    const entry = this.page.getByRole("menuitem", { name: item, exact: true });
    await retried(async () => {
      await this.page.keyboard.press("Escape");
      await this.row(label).click({ button: "right", ...BRIEFLY });
      await entry.hover(BRIEFLY);
    });
    // A menu ignores clicks for a moment after it opens, but not keys.
    await this.page.keyboard.press("Enter");
  }

  /** Types into a file, and leaves it unsaved. */
  async edit(name: string, text: string) {
    await this.openFile(name);
    await this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${name}"] .view-lines`).click();
    await this.page.keyboard.insertText(text);
  }

  async discardEdits() {
    await this.command("View: Close All Editors");
    await this.pressInDialog("Don't Save");
  }

  async pressInTitle(button: string) {
    await this.page.locator(".editor-actions").getByRole("button", { name: button, exact: true }).click();
  }

  /** Comments on the new line of a diff that holds this code. */
  async commentOn(code: string, text: string) {
    await retried(async () => {
      // The button follows the mouse, once the editor knows that the line takes comments.
      await this.page.mouse.move(0, 0);
      await this.page.locator(".editor.modified .view-line", { hasText: code }).first().hover(BRIEFLY);
      await this.page.locator(".editor.modified .comment-range-glyph.line-hover").click(BRIEFLY);
    });
    await this.page.locator(".review-widget .comment-form .view-lines").click();
    await this.page.keyboard.insertText(text);
    await this.page.locator(".review-widget").getByRole("button", { name: "Add Comment" }).click();
    await this.page.locator(".review-widget .comment-body", { hasText: text }).waitFor();
  }

  /** The page of the webview that is showing. */
  webview() {
    return this.page.locator("iframe.webview.ready:visible").contentFrame().locator("#active-frame").contentFrame();
  }

  activeTab() {
    return this.page.locator(".editor-group-container.active .tab.active");
  }

  terminal() {
    return this.page.locator(".terminal-wrapper.active .xterm-rows");
  }

  statusBar() {
    return this.page.locator(".statusbar");
  }

  private async loadAnew(command: string) {
    await Promise.all([this.page.waitForEvent("load"), this.command(command)]);
    await this.ready();
  }

  private quickOpen(typed: string, label: string) {
    // The list is fixed when it opens, so what is registered late needs another try.
    return retried(async () => {
      if (!(await this.input.isVisible())) await this.page.locator(".command-center-center").click(BRIEFLY);
      await this.input.fill(typed, BRIEFLY);
      try {
        await this.pickerRow(label)
          .first()
          .click({ noWaitAfter: true, ...BRIEFLY });
      } catch (error) {
        await this.page.keyboard.press("Escape");
        throw error;
      }
    });
  }
}
