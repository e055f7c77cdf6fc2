import {
  CommentMode,
  comments,
  commands,
  CommentThreadCollapsibleState,
  Disposable,
  EventEmitter,
  Range,
  Uri,
  workspace,
  type Comment,
  type CommentReply,
  type CommentThread,
  type Memento,
} from "vscode";
import { problemOf, type LineComment } from "../../core/protocol/index.ts";
import type { Runs } from "../runs/runs.ts";
import { revisionOf } from "./revisions.ts";
import { threadTargets } from "./threads.ts";

const STORAGE_KEY = "unsentComments";

interface Draft extends LineComment {
  run: string;
  uri: string;
}

interface DraftComment extends Comment {
  draft: Draft;
  thread: CommentThread;
}

/** The user's line comments, from when they are written until they are sent. They outlast a window reload. */
export class ReviewComments {
  private readonly controller = comments.createCommentController("archer", "Archer Review");
  private readonly written = new Set<DraftComment>();
  private readonly changes = new EventEmitter<string>();
  private readonly registrations: Disposable;

  readonly onDidChange = this.changes.event;

  constructor(
    runs: Runs,
    private readonly storage: Memento,
  ) {
    this.controller.options = { prompt: "Tell the agent what to change", placeHolder: "Tell the agent what to change" };
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) => {
        const revision = revisionOf(uri);
        return revision && revision.as !== "absent" ? [new Range(0, 0, lineCount - 1, 0)] : [];
      },
    };
    this.registrations = Disposable.from(
      commands.registerCommand("archer.addComment", (reply: CommentReply) => this.add(reply)),
      commands.registerCommand("archer.editComment", (comment: DraftComment) => redraw(comment, CommentMode.Editing)),
      commands.registerCommand("archer.saveComment", (comment: DraftComment) => this.save(comment)),
      commands.registerCommand("archer.cancelComment", (comment: DraftComment) => redraw(comment, CommentMode.Preview)),
      commands.registerCommand("archer.deleteComment", (comment: DraftComment) => this.remove([comment])),
    );
    for (const draft of storage.get<Draft[]>(STORAGE_KEY, [])) this.show(draft);
    // A demo does not outlast its window, and a run may have been pruned.
    for (const run of new Set([...this.written].map(({ draft }) => draft.run)))
      runs.load(run).catch((error) => problemOf(error).code === "usage" && this.clear(run));
  }

  unsent(run: string): LineComment[] {
    return this.of(run).map(({ draft: { file, line, endLine, code, text } }) => ({ file, line, endLine, code, text }));
  }

  clear(run: string): void {
    this.remove(this.of(run));
  }

  dispose(): void {
    this.registrations.dispose();
    this.controller.dispose();
  }

  private of(run: string): DraftComment[] {
    return [...this.written].filter(({ draft }) => draft.run === run);
  }

  private async add({ thread, text }: CommentReply): Promise<void> {
    const revision = revisionOf(thread.uri);
    if (!revision || !text.trim()) return;
    const { start, end } = thread.range ?? new Range(0, 0, 0, 0);
    const document = await workspace.openTextDocument(thread.uri);
    const code = document.getText(new Range(start.line, 0, end.line, Number.MAX_SAFE_INTEGER));
    const place = {
      file: revision.path,
      line: start.line + 1,
      endLine: end.line > start.line ? end.line + 1 : undefined,
    };
    this.show({ run: revision.run, uri: thread.uri.toString(), ...place, code, text }, thread);
    this.store(revision.run);
  }

  private show(draft: Draft, openThread?: CommentThread): void {
    const look = { body: draft.text, author: { name: "You" }, label: "Not sent", mode: CommentMode.Preview };
    const range = new Range(draft.line - 1, 0, (draft.endLine ?? draft.line) - 1, 0);
    // The Comments panel never lists a thread that was made empty.
    const thread = openThread ?? this.controller.createCommentThread(Uri.parse(draft.uri), range, [look]);
    const comment = Object.assign(look, { draft, thread });
    this.written.add(comment);
    threadTargets.set(thread, { run: draft.run });
    const collapsibleState = CommentThreadCollapsibleState.Expanded;
    Object.assign(thread, { comments: [comment], label: "For the agent", canReply: false, collapsibleState });
  }

  private save(comment: DraftComment): void {
    comment.draft.text = typeof comment.body === "string" ? comment.body : comment.body.value;
    redraw(comment, CommentMode.Preview);
    this.store(comment.draft.run);
  }

  private remove(removed: DraftComment[]): void {
    for (const comment of removed) {
      this.written.delete(comment);
      comment.thread.dispose();
    }
    if (removed[0]) this.store(removed[0].draft.run);
  }

  private store(changedRun: string): void {
    void this.storage.update(
      STORAGE_KEY,
      [...this.written].map(({ draft }) => draft),
    );
    this.changes.fire(changedRun);
  }
}

function redraw(comment: DraftComment, mode: CommentMode): void {
  comment.thread.comments = [Object.assign(comment, { mode, body: comment.draft.text })];
}
