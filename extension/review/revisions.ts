import {
  Disposable,
  EventEmitter,
  FileSystemError,
  FileType,
  FilePermission,
  ThemeColor,
  Uri,
  window,
  workspace,
  type FileDecoration,
  type FileSystemProvider,
} from "vscode";
import { formatBytes, shortCommit, type FileChange } from "../../core/protocol/index.ts";
import { requireTrust } from "../engine.ts";
import type { Runs } from "../runs/runs.ts";

const SCHEME = "archer";
const CHANGE_SCHEME = "archer-change";

/** A file as one of a run's commits has it. */
export interface Revision {
  run: string;
  commit: string;
  path: string;
  /** `absent` is the empty side of an added or a deleted file; `size` stands in for a binary where only text shows. */
  as?: "absent" | "size";
}

/** The commit is not in the query, because the image preview cannot load an address that has one. */
export function revisionUri({ run, commit, path, as }: Revision): Uri {
  return Uri.from({ scheme: SCHEME, path: `/${path}`, authority: [run, commit, as].filter(Boolean).join("_") });
}

export function revisionOf({ scheme, authority, path }: Uri): Revision | undefined {
  const [run, commit, as] = authority.split("_");
  // The commit goes to git, and anyone can write a link.
  if (scheme !== SCHEME || !run || !commit || !/^[\da-f]+$/.test(commit)) return undefined;
  return { run, commit, path: path.slice(1), as: as as Revision["as"] };
}

/** Gives a tree row its file icon, and its status letter as in Source Control. */
export function changeUri({ path, status }: FileChange): Uri {
  return Uri.from({ scheme: CHANGE_SCHEME, path: `/${path}`, query: status });
}

function decorationOf({ scheme, query: status }: Uri): FileDecoration | undefined {
  if (scheme !== CHANGE_SCHEME) return undefined;
  return { badge: status[0]!.toUpperCase(), color: new ThemeColor(`gitDecoration.${status}ResourceForeground`) };
}

async function contentOf(runs: Runs, uri: Uri): Promise<Uint8Array> {
  requireTrust();
  const revision = revisionOf(uri);
  if (!revision) throw FileSystemError.FileNotFound(uri);
  if (revision.as === "absent") return new Uint8Array();
  const { engine, state } = await runs.load(revision.run);
  const { readFileAt } = await import("../../core/history.ts");
  const bytes = await readFileAt(engine.env, state, revision.commit, revision.path);
  if (!bytes) throw FileSystemError.FileNotFound(uri);
  if (revision.as !== "size") return bytes;
  return Buffer.from(`Binary file, ${formatBytes(bytes.length)} at ${shortCommit(revision.commit)}`);
}

/** Serves files from git, so that the diff editors work for old runs too. */
export function serveRevisions(runs: Runs): Disposable {
  // The editor asks for a file's size and for its content together.
  const reading = new Map<string, Promise<Uint8Array>>();
  function read(uri: Uri): Promise<Uint8Array> {
    const key = uri.toString();
    if (!reading.has(key)) {
      reading.set(
        key,
        contentOf(runs, uri).finally(() => setTimeout(() => reading.delete(key), 2000)),
      );
    }
    return reading.get(key)!;
  }
  const refuse = (uri: Uri): never => {
    throw FileSystemError.NoPermissions(uri);
  };
  const provider: FileSystemProvider = {
    onDidChangeFile: new EventEmitter<never>().event,
    watch: () => Disposable.from(),
    stat: async (uri) => {
      const size = (await read(uri)).length;
      return { type: FileType.File, ctime: 0, mtime: 0, size, permissions: FilePermission.Readonly };
    },
    readFile: read,
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return Disposable.from(
    workspace.registerFileSystemProvider(SCHEME, provider, { isReadonly: true, isCaseSensitive: true }),
    window.registerFileDecorationProvider({ provideFileDecoration: decorationOf }),
  );
}
