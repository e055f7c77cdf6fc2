import { createOpencodeClient } from "@opencode-ai/sdk/v2/client";
import { ArcherError, type ModelRef, type SessionRef } from "../../protocol/index.ts";
import { AGENTS } from "../agents.ts";
import { dataUrlOf, type Driver, type Endpoint } from "../driver.ts";
import { answerOf, isSelfContained, type StoredMessage } from "./answer.ts";
import { eventsOf, partNews, permissionNews } from "./events.ts";

const STRICT = { throwOnError: true } as const;

export function createDriver(endpoint: Endpoint): Driver {
  const client = createOpencodeClient(endpoint);
  const { session: sessions } = client;

  async function busyIn(directory: string): Promise<string[]> {
    const { data } = await sessions.status({ directory }, STRICT);
    return Object.keys(data).filter((id) => data[id]!.type !== "idle");
  }

  return {
    async *events(signal) {
      const { stream } = await client.global.event({ signal, fetch: endpoint.fetch, sseMaxRetryAttempts: 1 });
      for await (const event of stream) yield* eventsOf(event);
    },

    // The reply holds the user's API keys, so only names leave this function.
    async models(directory) {
      refuseEscapes(directory);
      const { data } = await client.config.providers({ directory }, STRICT);
      return data.providers.flatMap((provider) =>
        Object.entries(provider.models).map(([id, { name, variants = {} }]) => ({
          id: `${provider.id}/${id}`,
          name,
          variants: Object.keys(variants),
        })),
      );
    },

    create: async (directory, title) => (await sessions.create({ directory, title }, STRICT)).data.id,

    async reopen(session) {
      const { response, error } = await sessions.get(at(session));
      if (error && response?.status !== 404 && response?.status !== 400) throw error;
      return !error;
    },

    remove: (session) => sessions.delete(at(session), STRICT),
    parentOf: async (session) => (await sessions.get(at(session), STRICT)).data.parentID,
    childrenOf: async (session) => (await sessions.children(at(session), STRICT)).data.map(({ id }) => id),

    async send(session, { model, access, text, files }) {
      const attached = files.map((file) => ({ type: "file" as const, filename: file.name, ...dataUrlOf(file) }));
      const parts = [{ type: "text" as const, text }, ...attached];
      await sessions.promptAsync({ ...at(session), ...using(model), agent: AGENTS[access], parts }, STRICT);
    },

    // The interface takes its model and agent from the last message.
    async handOver(session, model) {
      const parts = [{ type: "text" as const, text: "The user takes over from here." }];
      await sessions.prompt({ ...at(session), ...using(model), agent: AGENTS.user, noReply: true, parts }, STRICT);
    },

    interrupt: (session) => sessions.abort(at(session), STRICT),

    isBusy: async ({ id, directory }) => (await busyIn(directory)).includes(id),
    busyIn,

    async lastAnswer(session, since) {
      const recent = async (limit?: number): Promise<StoredMessage[]> =>
        (await sessions.messages({ ...at(session), limit }, STRICT)).data.filter(
          ({ info }) => info.time.created >= since,
        );
      const tail = await recent(2);
      return answerOf(isSelfContained(tail) ? tail : await recent());
    },

    async replay(session, since) {
      const { data: messages } = await sessions.messages(at(session), STRICT);
      const { data: requests } = await client.permission.list({ directory: session.directory }, STRICT);
      return [
        ...messages.flatMap(({ info, parts }) => (info.time.created >= since ? parts.flatMap(partNews) : [])),
        ...requests.filter(({ sessionID }) => sessionID === session.id).map(permissionNews),
      ].filter(({ type }) => type !== "activity");
    },

    async reply({ directory }, requestID, message) {
      await client.permission.reply({ directory, requestID, reply: message ? "reject" : "once", message }, STRICT);
    },

    transcript: async (session) => (await sessions.messages(at(session), STRICT)).data,
  };
}

/** It decodes a session's stored folder at each request, so no encoding on this side helps. */
function refuseEscapes(directory: string): void {
  if (directory.includes("%") && !/%(?![\da-f]{2})/i.test(directory))
    throw new ArcherError(
      "no-opencode",
      `OpenCode 1.x takes the % in ${directory} for an escape, and misses the folder.`,
      {
        cure: "Rename the folder, or use OpenCode 2.x.",
      },
    );
}

function at({ id, directory }: SessionRef): { sessionID: string; directory: string } {
  return { sessionID: id, directory };
}

function using({ provider, model, variant }: ModelRef): {
  model: { providerID: string; modelID: string };
  variant?: string;
} {
  return { model: { providerID: provider, modelID: model }, variant };
}
