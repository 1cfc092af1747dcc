import assert from "node:assert/strict";
import { test } from "node:test";

import { Account } from "./stripe.ts";

for (const mode of ["legacy", "auto"] as const) {
  test(`forty refunds take two calls and one approval, negotiating ${mode}`, async (context) => {
    const account = new Account(context);
    const wanted: [string, number][] = [];
    for (let number = 0; number < 40; number++) {
      wanted.push([await account.newCharge(), 1000 + number]);
    }
    const calls = wanted.map(([charge, amount]) => ({ operation_id: "POST /v1/refunds", body: { charge, amount } }));
    const questions: string[] = [];
    const agent = await account.connect(mode, async (question) => {
      questions.push(question);
      return { action: "accept", content: { approve: true } };
    });

    const preview = await agent.call("call_batch", { calls }, "preview");
    assert.deepEqual([preview.counts, preview.totals], [{ preview: 40 }, { USD: "407.80 USD" }]);
    assert.deepEqual([questions.length, await account.refunds()], [0, []]);
    const sent = await agent.call("call_batch", { calls, confirm: true }, "ok");
    assert.deepEqual([sent.counts, sent.totals], [{ ok: 40 }, preview.totals]);
    await agent.call("call_batch", { calls, confirm: true }, "already_done");

    assert.equal(questions.length, 1);
    assert.match(questions[0], /40 writes.*407\.80 USD/s);
    assert.deepEqual((await account.refunds()).toSorted(), wanted.toSorted());
  });
}
