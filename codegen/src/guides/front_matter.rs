//! The YAML between two `---` lines at the top of a Markdown file.

use std::path::Path;

use crate::diagnostics::Diagnostic;
use crate::load::at_line;

/// The front matter with its opening line, so that line numbers hold, and the text after it.
pub fn split<'a>(path: &Path, text: &'a str) -> Result<(Option<&'a str>, &'a str), Diagnostic> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let mut lines = text.split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| is_fence(line)) else { return Ok((None, text)) };
    let mut end = first.len();
    for line in lines {
        if is_fence(line) {
            return Ok((Some(&text[..end]), &text[end + line.len()..]));
        }
        end += line.len();
    }
    Err(Diagnostic::new(at_line(path, 1), "the front matter never ends. Close it with a `---` line."))
}
