//! SQL that SQLite has accepted, as tokens that know their brackets and their clause.

use std::ops::Range;

const CLAUSES: [&str; 12] = [
    "select",
    "values",
    "from",
    "where",
    "group",
    "having",
    "window",
    "order",
    "limit",
    "union",
    "except",
    "intersect",
];
const LONG_SYMBOLS: [&str; 10] = ["->>", "->", "||", "<=", ">=", "<>", "!=", "==", "<<", ">>"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    QuotedName,
    Text,
    Number,
    Symbol,
}

#[derive(Debug)]
pub struct Token {
    pub kind: Kind,
    /// In lower case, and without its quotes.
    pub text: String,
    pub span: Range<usize>,
    /// The position of the bracket that it is in.
    pub parent: Option<usize>,
    /// For an opening bracket or a `CASE`, the position of the one that closes it. Otherwise its own.
    pub end: usize,
    /// The last of [`CLAUSES`] in the same bracket.
    pub clause: &'static str,
}

pub struct Tokens<'a> {
    pub sql: &'a str,
    pub all: Vec<Token>,
    /// How deep its brackets go.
    pub depth: usize,
}

impl<'a> Tokens<'a> {
    pub fn of(sql: &'a str) -> Self {
        let mut tokens = Self { sql, all: Vec::new(), depth: 0 };
        let (mut start, mut open, mut clause) = (0, Vec::<usize>::new(), "");
        let mut cases = Vec::new();
        while start < sql.len() {
            let (kind, length) = first_token(&sql[start..]);
            let (span, at) = (start..start + length, tokens.all.len());
            start = span.end;
            let Some(kind) = kind else { continue };
            let text = unquoted(&sql[span.clone()], kind).to_lowercase();
            if kind == Kind::Word && !tokens.is(at.wrapping_sub(1), "distinct") {
                clause = CLAUSES.into_iter().find(|word| *word == text).unwrap_or(clause);
            }
            let (opens, closes) = (kind == Kind::Symbol && text == "(", kind == Kind::Symbol && text == ")");
            if let Some(opening) = open.pop_if(|_| closes) {
                (tokens.all[opening].end, clause) = (at, tokens.all[opening].clause);
            }
            tokens.all.push(Token { kind, text, span, parent: open.last().copied(), end: at, clause });
            if tokens.is(at, "case") {
                cases.push(at);
            }
            let is_end = tokens.is(at, "end") && !tokens.is_before(at, ". case when then else");
            if let Some(case) =
                cases.pop_if(|case| is_end && tokens.all[*case].parent == tokens.all[at].parent)
            {
                tokens.all[case].end = at;
            }
            tokens.depth = tokens.depth.max(open.len() + cases.len());
            if opens {
                open.push(at);
                clause = "";
            }
        }
        tokens
    }

    /// Whether a keyword or a symbol is there, and is among `words`, which have spaces between them.
    pub fn is(&self, at: usize, words: &str) -> bool {
        let token = self.all.get(at).filter(|token| matches!(token.kind, Kind::Word | Kind::Symbol));
        token.is_some_and(|token| words.split(' ').any(|word| word == token.text))
    }

    pub fn is_before(&self, at: usize, words: &str) -> bool {
        self.is(at.wrapping_sub(1), words)
    }

    pub fn is_kind(&self, at: usize, kinds: &[Kind]) -> bool {
        self.all.get(at).is_some_and(|token| kinds.contains(&token.kind))
    }

    pub fn is_name(&self, at: usize) -> bool {
        self.is_kind(at, &[Kind::Word, Kind::QuotedName])
    }

    pub fn is_call(&self, at: usize, functions: &str) -> bool {
        self.is_name(at) && self.is(at + 1, "(") && functions.split(' ').any(|name| name == self.all[at].text)
    }

    pub fn is_subquery(&self, at: usize) -> bool {
        self.is(at, "(") && self.is(at + 1, "select with values")
    }

    /// What is in the bracket or the `CASE` at `at`.
    pub fn inside(&self, at: usize) -> Range<usize> {
        at + 1..(self.after(at) - 1).max(at + 1)
    }

    pub fn unbracketed(&self, range: Range<usize>) -> Range<usize> {
        let is_whole = self.is(range.start, "(") && self.after(range.start) == range.end;
        if is_whole && !self.is_subquery(range.start) {
            self.unbracketed(self.inside(range.start))
        } else {
            range
        }
    }

    /// What follows this one of [`CLAUSES`] in `range`.
    pub fn clause(&self, range: Range<usize>, word: &str) -> Range<usize> {
        let is_in = |at: &usize| self.all[*at].clause == word;
        let Some(start) = self.level(range.clone()).find(is_in) else { return 0..0 };
        start + 1..self.level(start..range.end).find(|at| !is_in(at)).unwrap_or(range.end)
    }

    /// What an expression adds or subtracts, without the signs between.
    pub fn terms(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let follows_value = |at: usize| self.is_before(at, ")") || !self.is_kind(at - 1, &[Kind::Symbol]);
        self.split(range.clone(), |at| at > range.start && self.is(at, "+ -") && follows_value(at))
    }

    /// The position after a token, or after all of a bracket.
    pub fn after(&self, at: usize) -> usize {
        self.all.get(at).map_or(at, |token| token.end) + 1
    }

    /// What is in the brackets of the call at `at`.
    pub fn arguments(&self, at: usize) -> Range<usize> {
        self.inside(at + 1)
    }

    /// The call at `at`, with its `FILTER` and `OVER`.
    pub fn call(&self, at: usize) -> Range<usize> {
        let mut end = self.after(at + 1);
        while self.is_call(end, "filter") || self.is(end, "over") {
            end = self.after(end + 1);
        }
        at..end
    }

    /// The positions in `range` that are in none of its brackets.
    pub fn level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |at| Some(self.after(*at)))
            .take_while(move |at| *at < range.end)
    }

    pub fn split_at(&self, range: Range<usize>, words: &str) -> Vec<Range<usize>> {
        self.split(range, |at| self.is(at, words))
    }

    fn split(&self, range: Range<usize>, is_between: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let ends = self.level(range.clone()).filter(|at| is_between(*at)).chain([range.end]);
        ends.scan(range.start, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect()
    }

    pub fn source(&self, range: Range<usize>) -> &'a str {
        let tokens = self.all.get(range).unwrap_or_default();
        tokens
            .first()
            .zip(tokens.last())
            .map_or("", |(first, last)| &self.sql[first.span.start..last.span.end])
    }
}

/// Its length in bytes. Space and comments have no kind.
fn first_token(sql: &str) -> (Option<Kind>, usize) {
    let through =
        |from: usize, end: &str| sql[from..].find(end).map_or(sql.len(), |at| from + at + end.len());
    let quoted = |quote: &str| {
        let mut end = through(1, quote);
        while sql[end..].starts_with(quote) {
            end = through(end + 1, quote);
        }
        end
    };
    let is_of_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte) || !byte.is_ascii();
    match sql.as_bytes() {
        [b'-', b'-', ..] => (None, through(2, "\n")),
        [b'/', b'*', ..] => (None, through(2, "*/")),
        [byte, ..] if byte.is_ascii_whitespace() || *byte == b';' => (None, 1),
        [b'\'', ..] => (Some(Kind::Text), quoted("'")),
        [b'"' | b'`', ..] => (Some(Kind::QuotedName), quoted(&sql[..1])),
        [b'[', ..] => (Some(Kind::QuotedName), through(1, "]")),
        bytes @ ([b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) => {
            (Some(Kind::Number), bytes.iter().take_while(|byte| is_of_word(byte) || **byte == b'.').count())
        }
        bytes @ [byte, ..] if is_of_word(byte) => {
            (Some(Kind::Word), bytes.iter().take_while(|byte| is_of_word(byte)).count())
        }
        _ => (
            Some(Kind::Symbol),
            LONG_SYMBOLS.into_iter().find(|long| sql.starts_with(long)).map_or(1, str::len),
        ),
    }
}

fn unquoted(written: &str, kind: Kind) -> &str {
    let inner = written.get(1..written.len() - 1).filter(|_| matches!(kind, Kind::Text | Kind::QuotedName));
    inner.unwrap_or(written)
}
