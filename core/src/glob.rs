//! Patterns in which `*` stands for any text.

/// Matches the whole of `text`, with `*` in `pattern` standing for any run of characters.
#[inline]
pub fn glob_matches(pattern: &str, text: &str) -> bool {
    // Most comparisons end here, and a reply's every number meets each amount rule.
    let may_meet = |own: Option<u8>, other: Option<u8>| own == other || own == Some(b'*');
    may_meet(pattern.bytes().next(), text.bytes().next())
        && may_meet(pattern.bytes().next_back(), text.bytes().next_back())
        && pieces_match(pattern, text)
}

fn pieces_match(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    inner.is_some_and(|inner| {
        let mut pieces = middle.split('*');
        pieces.try_fold(inner, |left, piece| Some(left.split_once(piece)?.1)).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_never_uses_one_character_twice() {
        assert!(!glob_matches("ab*ba", "aba"));
        assert!(!glob_matches("a*b*b", "ab"));
        assert!(glob_matches("a*b*b", "abb"));
    }
}
