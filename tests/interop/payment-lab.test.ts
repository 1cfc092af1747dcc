// The official TypeScript client drives the payment lab, whose binary is in PAYMENT_LAB.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

for (const mode of ["legacy", "auto"] as const) {
  test(`tools, resources and prompts, negotiating ${mode}`, async (context) => {
    const client = new Client({ name: "interop", version: "0" }, { versionNegotiation: { mode } });
    await client.connect(new StdioClientTransport({ command: process.env.PAYMENT_LAB!, stderr: "ignore" }));
    context.after(() => client.close());
    assert.equal(client.getNegotiatedProtocolVersion()! >= "2026-07-28", mode === "auto");
    assert.match(client.getInstructions()!, /confirm/);

    const called = new Set<string>();
    const call = async (name: string, input: Record<string, unknown>, outcome = "ok") => {
      const result = (await client.callTool({ name, arguments: input })).structuredContent as Record<string, any>;
      assert.equal(result.outcome, outcome, JSON.stringify(result));
      called.add(name);
      return result.data;
    };
    const { id } = await call("create_account", { name: "Ada", email: "ada@example.com", confirm: true });
    await call("deposit_funds", { accountId: id, amount: 0.1 }, "preview");
    await call("deposit_funds", { accountId: id, amount: 0.1, confirm: true });
    await call("deposit_funds", { accountId: id, amount: 0.2, confirm: true });
    assert.equal((await call("get_account_balance", { id })).balance, 0.3);

    const payment = { fromAccountId: id, toAccountId: "acc_001", type: "payment", description: "Tea", confirm: true };
    await call("create_transaction", { ...payment, amount: 0.31 }, "failed");
    const paid = await call("create_transaction", { ...payment, amount: 0.3 });
    assert.equal((await call("get_account", { id })).balance, 0);
    await call("refund_transaction", { id: paid.id, confirm: true });
    assert.equal((await call("get_transaction", { id: paid.id })).status, "refunded");
    assert.equal((await call("list_accounts", {})).length, 5);
    assert.equal((await call("list_transactions", { accountId: id, status: "refunded" })).length, 1);
    const typed = (await client.listTools()).tools.filter((tool) => !tool.name.startsWith("payment_lab_"));
    assert.deepEqual(new Set(typed.map((tool) => tool.name)), called);

    const fixed = (await client.listResources()).resources.map((resource) => resource.uri);
    const templates = (await client.listResourceTemplates()).resourceTemplates.map((each) => each.uriTemplate);
    assert.deepEqual(fixed, ["accounts://list", "transactions://history"]);
    assert.deepEqual(templates, ["accounts://{id}", "transactions://{id}"]);
    for (const uri of [...fixed, `accounts://${id}`, `transactions://${paid.id}`]) {
      assert.ok(JSON.stringify((await client.readResource({ uri })).contents).includes(id), uri);
    }

    const { prompts } = await client.listPrompts();
    assert.deepEqual(prompts.map((prompt) => prompt.name), ["analyze_spending", "payment_report", "fraud_check"]);
    for (const { name, arguments: takes } of prompts) {
      const { messages } = await client.getPrompt({ name, arguments: takes?.length ? { accountId: id } : {} });
      assert.ok(JSON.stringify(messages).includes(paid.id), name);
    }
  });
}
