// The client keeps its default timeout of a minute, so this takes real time.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Account, type Dialog } from "./stripe.ts";

/** What `attempt` gives, once it no longer throws. */
async function eventually<T>(attempt: () => Promise<T>): Promise<T> {
  for (let tries = 0; tries < 120; tries++) {
    try {
      return await attempt();
    } catch {
      await sleep(250);
    }
  }
  return attempt();
}

async function approve(link: string) {
  const page = await eventually(async () => (await fetch(link)).text());
  assert.match(page, /12\.50 USD/);
  const token = /name="token" value="([^"]+)"/.exec(page)![1];
  const reply = await fetch(link, { method: "POST", body: new URLSearchParams({ token, decision: "approve" }) });
  assert.equal(reply.status, 200);
}

describe("a yes on the page after 70 seconds makes one refund", { concurrency: true }, () => {
  // From 2026-07-28 on, no request is open while a dialog shows, so there the page is for a client without dialogs.
  for (const mode of ["legacy", "auto"] as const) {
    for (const restart of ["before", "after"]) {
      test(`with a restart ${restart} it, negotiating ${mode}`, async (context) => {
        const account = new Account(context);
        writeFileSync(account.browser, '#!/bin/sh\necho "$1" >> "$0.links"\n', { mode: 0o755 });
        const refund = { charge: await account.newCharge(), amount: 1250, confirm: true };
        const dialogs: AbortSignal[] = [];
        const unanswered: Dialog = (_, withdrawn) => new Promise(() => dialogs.push(withdrawn));
        const connect = () => account.connect(mode, mode === "legacy" ? unanswered : undefined);
        const withdrawals = mode === "legacy" ? [true] : [];

        let agent = await connect();
        const started = performance.now();
        await agent.call("create_refund", refund, "needs_approval");
        assert.ok(performance.now() - started < 50_000);
        assert.deepEqual(dialogs.map((dialog) => dialog.aborted), withdrawals);

        await sleep(started + 70_000 - performance.now());
        assert.deepEqual(await account.refunds(), []);
        const link = readFileSync(`${account.browser}.links`, "utf8").trim();
        if (restart === "after") await approve(link);
        await agent.kill();
        agent = await connect();
        if (restart === "before") await approve(link);

        const once = [[refund.charge, 1250]];
        // A kill between the journal's entry and the request leaves the write for the agent's repeat.
        if (restart === "before") await eventually(async () => assert.deepEqual(await account.refunds(), once));
        await agent.call("create_refund", refund, "ok", "already_done");
        await agent.call("create_refund", refund, "already_done");
        assert.deepEqual(await account.refunds(), once);
        assert.equal(dialogs.length, withdrawals.length);
      });
    }
  }
});
