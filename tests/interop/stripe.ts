// An account on the Stripe emulator at SEAHAVEN, and the official TypeScript client on the server in STRIPE_CURATED.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";

import { Client, type ElicitResult } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const KEY = "sk_test_123";

export type Mode = "legacy" | "auto";
/** The person at the client's dialog. The signal fires when the dialog is withdrawn. */
export type Dialog = (question: string, withdrawn: AbortSignal) => Promise<ElicitResult>;

export class Account {
  readonly url = `${process.env.SEAHAVEN}/worlds/${randomUUID().replaceAll("-", "")}`;
  readonly folder = mkdtempSync(join(tmpdir(), "interop-"));
  /** The server runs this to open a page, if a test puts a program there. */
  readonly browser = join(this.folder, "browser");
  readonly #clients: Client[] = [];

  constructor(context: TestContext) {
    context.after(async () => {
      await Promise.all(this.#clients.map((client) => client.close()));
      rmSync(this.folder, { recursive: true });
    });
  }

  async newCharge(): Promise<string> {
    const { id } = await this.#ask("/v1/payment_methods", { type: "card", "card[token]": "tok_visa" });
    const payment = { amount: "5000", currency: "usd", payment_method: id, "payment_method_types[]": "card" };
    return (await this.#ask("/v1/payment_intents", { ...payment, confirm: "true" })).latest_charge;
  }

  async refunds(): Promise<[charge: string, amount: number][]> {
    const { data } = await this.#ask("/v1/refunds?limit=100");
    return data.map((refund: Record<string, any>) => [refund.charge, refund.amount]);
  }

  /** Starts a server. Without a dialog, the client has no elicitation. */
  async connect(mode: Mode, dialog?: Dialog) {
    const capabilities = dialog ? { elicitation: { form: {} } } : {};
    const client = new Client({ name: "interop", version: "0" }, { capabilities, versionNegotiation: { mode } });
    if (dialog) {
      client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) => dialog(params.message, mcpReq.signal));
    }
    const env = {
      STRIPE_API_URL: this.url,
      STRIPE_BEARER_TOKEN: KEY,
      STRIPE_STATE_DIR: join(this.folder, "state"),
      BROWSER: this.browser,
      HOME: this.folder,
    };
    const transport = new StdioClientTransport({ command: process.env.STRIPE_CURATED!, env, stderr: "ignore" });
    this.#clients.push(client);
    await client.connect(transport);
    assert.equal(client.getNegotiatedProtocolVersion()! >= "2026-07-28", mode === "auto");
    return {
      async call(tool: string, input: Record<string, unknown>, ...outcomes: string[]) {
        const { structuredContent } = await client.callTool({ name: `stripe_${tool}`, arguments: input });
        const result = structuredContent as Record<string, any>;
        assert.ok(outcomes.includes(result.outcome), JSON.stringify(result));
        return result;
      },
      kill: () =>
        new Promise<void>((ended) => {
          client.onclose = ended;
          process.kill(transport.pid!, "SIGKILL");
        }),
    };
  }

  async #ask(path: string, form?: Record<string, string>) {
    const request = form && { method: "POST", body: new URLSearchParams(form) };
    const reply = await fetch(this.url + path, { headers: { authorization: `Bearer ${KEY}` }, ...request });
    assert.equal(reply.status, 200);
    return (await reply.json()) as Record<string, any>;
  }
}
