import { isSessionNotFoundError, OpenCode, type PermissionRule, type SessionMessageInfo } from "@opencode/client";
import type { ModelRef, SessionRef } from "../../protocol/index.ts";
import { AGENTS } from "../agents.ts";
import { dataUrlOf, type Access, type Driver, type Endpoint } from "../driver.ts";
import { answerOf, isSelfContained } from "./answer.ts";
import { eventsOf, messageNews, permissionNews } from "./events.ts";
import { sessionRules } from "./rules.ts";

const PAGE = 200;
/** The end of the turn, the answer, and what came before it. */
const TAIL = 3;

export function createDriver(endpoint: Endpoint): Driver {
  supplyWithResolvers();
  const client = OpenCode.make(endpoint);
  const { session: sessions } = client;

  async function messages(sessionID: string, cursor?: string): Promise<SessionMessageInfo[]> {
    const page = await client.message.list({ sessionID, limit: PAGE, ...(cursor ? { cursor } : { order: "asc" }) });
    const next = page.data.length === PAGE && page.cursor.next;
    return next ? [...page.data, ...(await messages(sessionID, next))] : page.data;
  }

  const configured = new Map<string, readonly PermissionRule[]>();
  async function rulesFor(directory: string, access: Access): Promise<PermissionRule[]> {
    if (!configured.has(directory)) {
      const { data: agent } = await client.agent.get({ agentID: AGENTS.write, location: { directory } });
      configured.set(directory, agent.permissions);
    }
    return sessionRules(access, configured.get(directory)!);
  }

  async function reopen({ id: sessionID, directory }: SessionRef, access: Access): Promise<boolean> {
    try {
      await sessions.update({ sessionID, permissions: await rulesFor(directory, access) });
      await sessions.switchAgent({ sessionID, agent: AGENTS[access] });
      return true;
    } catch (error) {
      if (isSessionNotFoundError(error)) return false;
      throw error;
    }
  }

  /** Of the sessions that have not been prompted yet. */
  const firstModels = new Map<string, string>();
  async function switchModel({ id: sessionID }: SessionRef, wanted: ModelRef): Promise<void> {
    const model = wireModel(wanted);
    const isSet = firstModels.get(sessionID) === JSON.stringify(model);
    firstModels.delete(sessionID);
    if (!isSet) await sessions.switchModel({ sessionID, model });
  }

  return {
    async *events(signal) {
      for await (const event of client.event.subscribe({ signal })) yield* eventsOf(event);
    },

    // The reply holds the user's API keys, so only names leave this function.
    async models(directory) {
      const { data } = await client.model.list({ location: { directory } });
      return data
        .filter(({ enabled, type }) => enabled && type !== "image" && type !== "decision")
        .map(({ providerID, id, name, variants }) => ({
          id: `${providerID}/${id}`,
          name,
          variants: variants.map((variant) => variant.id),
        }));
    },

    async create(directory, title, access, first) {
      const permissions = await rulesFor(directory, access);
      const model = first && wireModel(first);
      const { id } = await sessions.create({
        title,
        location: { directory },
        agent: AGENTS[access],
        permissions,
        model,
      });
      if (model) firstModels.set(id, JSON.stringify(model));
      return id;
    },

    reopen,
    remove: ({ id: sessionID }) => sessions.remove({ sessionID }),
    parentOf: async ({ id: sessionID }) => (await sessions.get({ sessionID })).parentID,
    childrenOf: async ({ id: parentID }) => (await sessions.list({ parentID, limit: PAGE })).data.map(({ id }) => id),

    async send(session, { model, text, files }) {
      await switchModel(session, model);
      const attached = files.map((file) => ({ name: file.name, uri: dataUrlOf(file).url }));
      await sessions.prompt({ sessionID: session.id, text, files: attached });
    },

    async handOver(session, model) {
      await reopen(session, "user");
      await switchModel(session, model);
    },

    interrupt: ({ id: sessionID }) => sessions.interrupt({ sessionID }),
    isBusy: async ({ id }) => id in (await sessions.active()),

    async busyIn(directory) {
      const busy = await Promise.all(
        Object.keys(await sessions.active()).map((sessionID) => sessions.get({ sessionID })),
      );
      return busy.filter(({ location }) => location.directory === directory).map(({ id }) => id);
    },

    async lastAnswer({ id: sessionID }, since) {
      const { data } = await client.message.list({ sessionID, order: "desc", limit: TAIL });
      const tail = data.reverse();
      const known = isSelfContained(tail) ? tail : await messages(sessionID);
      return answerOf(known.filter(({ time }) => time.created >= since));
    },

    async replay(session, since) {
      const recent = (await messages(session.id)).filter(({ time }) => time.created >= since);
      const requests = await client.permission.list({ sessionID: session.id });
      return [...recent.flatMap(messageNews), ...requests.map(permissionNews)];
    },

    reply: ({ id: sessionID }, requestID, message) =>
      client.permission.reply({ sessionID, requestID, decision: message ? "reject" : "once", message }),

    transcript: (session) => messages(session.id),
  };
}

function wireModel({ provider, model, variant }: ModelRef): { providerID: string; id: string; variant?: string } {
  return { providerID: provider, id: model, variant };
}

/** The client's event stream calls this, and Node 20 lacks it. */
function supplyWithResolvers(): void {
  (Promise as { withResolvers?: unknown }).withResolvers ??= () => {
    const resolvers = {};
    const promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }));
    return { promise, ...resolvers };
  };
}
