//! Each mistake is reported with its place and its fix, and all of them in one run.

use crate::project::{Project, assert_has, spec};

const PATHS: &str = "
  /refunds:
    get: {operationId: listRefunds, tags: [Refunds]}
    post:
      operationId: createRefund
      tags: [Refunds]
      requestBody:
        content:
          application/json:
            schema: {required: [payment], properties: {payment: {}, amount: {type: integer}, currency: {}, kind: {enum: [full]}}}
      responses: {200: {content: {application/json: {schema: {properties: {status: {}}}}}}}
  /shops/{shop}: {get: {operationId: showShop}}";

/// A line of a manifest, and a part of the error that it earns.
const MISTAKES: &[(&str, &str)] = &[
    ("efects: {}", "`effects`"),
    ("approval: nobody", "person"),
    ("amounts: {unit: cents}", "minor, major, unknown"),
    ("outcomes: [{operations: [createRefund], reply: {}, outcome: fine}]", "pending, failed, unknown"),
    ("name: twice", "is repeated"),
    ("format: 2", "Upgrade Tillgate"),
    ("binary: ../up", "lower-case letters"),
    ("api_url: ftp://acme.test", "https://"),
    ("server_variables: {region: eu}", "no `{region}`"),
    ("headers: {Authorization: x}", "under `auth`"),
    ("headers: {Version: \"a\\r\\nb\"}", "one line"),
    ("path_prefixes: [{prefix: /v1, tag: Refund}]", "Did you mean `Refunds`?"),
    ("path_prefixes: [{prefix: '/{shop}', tag: Refunds}]", "literal path segments"),
    ("include: [listRefnds]", "Did you mean `listRefunds`?"),
    ("include:", "`include` has nothing under it"),
    ("include: []", "`include` has nothing under it"),
    ("exclude: [DELETE /payouts*]", "matches no operation"),
    ("exclude: ['*']", "leaves the server no operation"),
    ("assumed: [/payouts]", "matches no operation"),
    ("variables: {API_URI: ACME_BASE}", "Did you mean `API_URL`?"),
    ("auth: {require: [[nothing]]}", "no scheme `nothing`"),
    ("auth: {schemes: {key: {type: api_key}}}", "exactly one of"),
    ("effects: {write: [POST /refnds]}", "Did you mean `POST /refunds`?"),
    ("effects: {money: [/shops*]}", "matches only reads"),
    ("effects: {read: [createRefund], money: [POST /refunds]}", "both `read` and `money`"),
    ("effects: {sometimes_read: [createRefnd]}", "Did you mean `createRefund`?"),
    ("effects: {sometimes_read: [listRefunds]}", "matches only reads"),
    ("effects: {read: [createRefund], sometimes_read: [createRefund]}", "matches only reads"),
    ("may_differ: [/nowhere]", "matches no operation"),
    ("auth: {sign_in: [PUT session]}", "must be a path under the base URL"),
    ("auth: {sign_in: [session]}", "must be a path under the base URL"),
    ("auth: {sign_in: [//acme.test/session]}", "must be a path under the base URL"),
    ("auth: {sign_in: ['/session?as=admin']}", "no query"),
    ("auth: {sign_in: ['/session/{id}']}", "variables"),
    ("auth: {sign_in: [/session/../refunds]}", "dot segments"),
    ("auth: {sign_in: [/session/%2E%2e/refunds]}", "dot segments"),
    ("auth: {sign_in: [/refunds]}", "the path of POST /refunds"),
    ("auth: {sign_in: [/refunds/]}", "the path of POST /refunds"),
    ("categories: {risky: {operations: ['domain:refund']}}", "Did you mean `domain:refunds`?"),
    ("tenant: {path_parameter: shops}", "Did you mean `shop`?"),
    ("tenant: {header: X-Shop, except: [gone]}", "matches no operation"),
    ("environment: {request: [body.mode]}", "no operation has `body.mode`"),
    ("idempotency: {header: Idempotency-Key, body: key}", "no write has this field"),
    ("idempotency: {header: Idempotency-Key, operations: [listRefunds]}", "no write takes this key"),
    ("idempotency: {header: Idempotency-Key, valid_for: long}", "as `24h`"),
    ("amounts: {request: [body.amount]}", "needs a `unit`"),
    ("amounts: {unit: minor, request: [body.total]}", "no write has an amount at `body.total`"),
    ("amounts: {unit: minor, fields: [{amount: ammount}]}", "Did you mean `amount`?"),
    ("amounts: {unit: minor, fields: [{amount: amount, currency: curency}]}", "Did you mean `currency`?"),
    ("amounts: {lookups: [{read: createRefund, items: a, code: b, scale: c}]}", "is not a read"),
    (
        "outcomes: [{operations: [createRefund], reply: {staus: no}, outcome: failed}]",
        "Did you mean `status`?",
    ),
    ("outcomes: [{operations: [showShop], reply: {status: no}, outcome: failed}]", "matches only reads"),
    ("outcomes: [{reply: {status: no}, outcome: failed}]", "needs the `operations`"),
    ("operations: {createRefund: {amount: body.amont, unit: minor}}", "Did you mean `body.amount`?"),
    ("operations: {createRefund: {unit: minor}}", "needs an `amount`"),
    ("operations: {createRefund: {context: [{read: showShop}]}}", "needs `path.shop`"),
    ("default_toolsets: [core]", "no tool is in the toolset"),
    ("tools: {refund: {operation: createRefnd}}", "Did you mean `createRefund`?"),
    ("tools: {refund: {operation: /refunds}}", "matches several"),
    ("tools: {Refund: {operation: createRefund}}", "snake_case"),
    (
        "tools: {a_name_that_runs_on_for_more_than_forty_eight_letters: {operation: createRefund}}",
        "at most 48",
    ),
    ("tools: {acme_call_operation: {operation: createRefund}}", "a catalog tool's name"),
    ("tools: {refund: {operation: createRefund, arguments: {amount: body.amount}}}", "needs `body.payment`"),
    ("tools: {refund: {operation: createRefund, arguments: {confirm: body.payment}}}", "Choose another name"),
    ("tools: {refund: {operation: createRefund, constants: {body.kind: half}}}", "full"),
];

#[test]
fn a_mistake_in_the_manifest_is_reported_at_its_line() {
    for (rule, expected) in MISTAKES {
        assert_has(&Project::new(&spec(PATHS), rule).errors(), &["server.yaml:3: ", expected]);
    }
}

#[test]
fn one_run_reports_every_mistake() {
    let rules = "aproval: client\neffects:\n  write:\n    - createRefund\n    - gone\ntools:\n  refund:\n    operation: createRefund\n    toolst: a\n    constants: {body.knd: full}";
    let errors = Project::new(&spec(PATHS), rules).check().err().unwrap().0;
    let mut lines: Vec<u32> =
        errors.iter().map(|error| error.place.rsplit(':').next().unwrap().parse().unwrap()).collect();
    lines.sort();
    assert_eq!(lines, [3, 7, 11, 12], "{errors:?}");
}

#[test]
fn a_file_that_is_no_spec_is_refused_with_the_cause() {
    let cases: [(&[u8], &str); 9] = [
        (b"", "api.yaml: is not a Swagger 2.0 or OpenAPI 3"),
        (b"<html></html>", "is not a Swagger 2.0 or OpenAPI 3"),
        (b"swagger: '1.2'", "is not a Swagger 2.0 or OpenAPI 3"),
        (b"openapi: 3.0.3\npaths: []", "api.yaml#/paths: the spec has no operations"),
        (b"openapi: 3.0.3\npaths: {/a: {get: 5}}", "api.yaml#/paths/~1a/get: an operation must be a mapping"),
        (b"openapi: 3.0.3\npaths:\n  /a: b: c", "api.yaml:3: is not valid YAML"),
        (b"openapi: 3.0.3\ninfo: caf\xE9", "api.yaml:2: is not UTF-8"),
        (b"openapi: 3.0.3\n---\npaths: {}", "more than one YAML document"),
        (b"openapi: 3.0.3\npaths: &a {/a: *a}", "api.yaml:2: "),
    ];
    for (bytes, expected) in cases {
        assert_has(&Project::new("", "").write("spec/api.yaml", bytes).errors(), &[expected]);
    }
    let project = Project::new(&spec("{/a: {$ref: a.json}}"), "");
    assert_has(
        &project.write("spec/a.json", "{\n\"get\": {},\n}").errors(),
        &["a.json:3: is not valid JSON"],
    );
}

#[test]
fn an_exact_name_beats_a_pattern_and_an_unlisted_write_is_money() {
    let paths = "{/a: {get: {}, put: {}, post: {}}, /ab: {post: {}}, /c: {delete: {}}}";
    let catalog =
        Project::new(&spec(paths), "effects: {read: [POST /a], write: [/a*], money: [POST /*b]}").catalog();
    let effects: Vec<String> =
        catalog.operations.iter().map(|(route, op)| format!("{route} {}", op.effect)).collect();
    assert_eq!(effects, ["DELETE /c money", "GET /a read", "POST /a read", "POST /ab money", "PUT /a write"]);
}
