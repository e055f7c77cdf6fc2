import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { codeServerCommand } from "./programs.ts";

const INSTALLED = resolve(".build/vscode");

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "git.openRepositoryInParentFolders": "never",
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "remote.autoForwardPorts": false,
  "telemetry.telemetryLevel": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "terminal.integrated.gpuAcceleration": "off",
  // Keeps the TypeScript server, which takes a core for seconds, from starting.
  "files.associations": { "*.js": "plaintext", "*.ts": "plaintext" },
  "files.autoSave": "off",
  "workbench.enableExperiments": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

function codeServer(root: string, args: string[], env: Record<string, string>) {
  const [program, ...first] = codeServerCommand();
  const places = [
    `--config=${root}/config.yaml`,
    `--user-data-dir=${root}/data`,
    `--extensions-dir=${INSTALLED}/extensions`,
  ];
  // No marketplace, and no login shell that would replace PATH.
  const own = { HOME: root, PATH: process.env.PATH, EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" };
  return execa(program, [...first, ...places, ...args], {
    env: { ...own, ...env },
    extendEnv: false,
    detached: true,
    all: true,
  });
}

/** Packages the extension and installs it for every editor that the tests open. */
export async function installExtension() {
  await execa("npm", ["run", "package"]);
  rmSync(INSTALLED, { recursive: true, force: true });
  mkdirSync(INSTALLED, { recursive: true });
  await codeServer(INSTALLED, [`--install-extension=${resolve("archer.vsix")}`], {});
}

export interface ServerOptions {
  env?: Record<string, string>;
  settings?: Record<string, unknown>;
  /** Opens folders in restricted mode. */
  untrusted?: boolean;
}

export async function startCodeServer({ env = {}, settings = {}, untrusted = false }: ServerOptions) {
  const root = mkdtempSync(join(tmpdir(), "archer-editor-"));
  const writeSettings = (more: Record<string, unknown> = {}) =>
    writeFileSync(join(root, "data/User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings, ...more }));
  mkdirSync(join(root, "data/User"), { recursive: true });
  writeSettings();
  const flags = [
    "--auth=none",
    "--bind-addr=127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
  ];
  const server = codeServer(root, untrusted ? flags : [...flags, "--disable-workspace-trust"], env);
  const exited = server.catch(() => {});

  // Its own group, so this takes the extension hosts along, and they take what they started.
  function kill() {
    if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid!, "SIGKILL");
  }
  process.once("exit", kill);
  async function close() {
    process.off("exit", kill);
    kill();
    await exited;
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  }

  const url = await new Promise<string>((found, failed) => {
    let output = "";
    server.all.on("data", (chunk) => {
      const [address] = /http:\/\/127\.0\.0\.1:\d+(?=\/)/.exec((output += chunk)) ?? [];
      if (address) found(address);
    });
    server.once("exit", () => failed(new Error(`code-server did not start:\n${output}`)));
  });
  return { url, root, writeSettings, close };
}
