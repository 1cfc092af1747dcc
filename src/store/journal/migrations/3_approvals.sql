-- What a write is about, in words and as the platform's ids. `stamp` is the reference that the server
-- made for it. `clue` says how to look for it, and `evidence` what was found, while it is unsettled.
ALTER TABLE writes ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE writes ADD COLUMN about TEXT NOT NULL DEFAULT '';
ALTER TABLE writes ADD COLUMN stamp TEXT NOT NULL DEFAULT '';
ALTER TABLE writes ADD COLUMN clue TEXT NOT NULL DEFAULT '';
ALTER TABLE writes ADD COLUMN evidence TEXT NOT NULL DEFAULT '';
CREATE INDEX writes_by_caller ON writes (server, caller, seq);

-- Questions for a person. `account` and `binding` are keyed digests: of the credentials that may send it,
-- and of the call that asked. `binding` is emptied once that call's repeat has nothing more to learn.
-- `sealed` is encrypted: the request until it is sent, and then its outcome until that is collected.
DROP TABLE tickets;
CREATE TABLE approvals (
    id TEXT PRIMARY KEY, account TEXT NOT NULL, binding TEXT NOT NULL, caller TEXT NOT NULL,
    stage TEXT NOT NULL, made BIGINT NOT NULL, expires BIGINT NOT NULL, owner TEXT NOT NULL,
    port BIGINT NOT NULL, title TEXT NOT NULL, amount TEXT NOT NULL, subjects TEXT NOT NULL,
    asked TEXT NOT NULL, votes TEXT NOT NULL, sealed TEXT NOT NULL, told BIGINT NOT NULL);
CREATE INDEX approvals_by_binding ON approvals (binding) WHERE binding <> '';
CREATE INDEX open_approvals ON approvals (account, made) WHERE stage IN ('waiting', 'approved', 'sending');
CREATE INDEX approvals_by_expiry ON approvals (expires) WHERE binding <> '';
CREATE INDEX approvals_by_age ON approvals (made);

-- `calls` and `binding` are keyed digests of its rows, without and with its `repeat_of`.
CREATE TABLE batches (id TEXT PRIMARY KEY, calls TEXT NOT NULL, binding TEXT NOT NULL, made BIGINT NOT NULL);
CREATE INDEX batches_by_binding ON batches (binding, made);
CREATE INDEX batches_by_age ON batches (made);
-- The rows that are never to be tried again. `seq` is the row's write, or 0 if a person unticked it.
CREATE TABLE batch_rows (batch TEXT NOT NULL, request TEXT NOT NULL, seq BIGINT NOT NULL, PRIMARY KEY (batch, request));

-- The record. `line` is the whole event as JSON, and `hash` covers it and the hash before.
CREATE TABLE events (seq BIGINT PRIMARY KEY, line TEXT NOT NULL, hash TEXT NOT NULL);
-- What each can be found by: ids, names and amounts, in lower case, after the server's name.
CREATE TABLE mentions (term TEXT NOT NULL, seq BIGINT NOT NULL, PRIMARY KEY (term, seq));
CREATE INDEX mentions_by_event ON mentions (seq);

-- Invitations to the console, and its sessions. `secret` is a keyed digest, which also covers its kind and its server.
CREATE TABLE passes (secret TEXT PRIMARY KEY, name TEXT NOT NULL, expires BIGINT NOT NULL);
CREATE INDEX passes_by_expiry ON passes (expires);
