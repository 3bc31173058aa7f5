//! Rule code apart from its layout, so that a formatter or a comment changes nothing.

use crate::spec::{CodeBlock, Spec};

/// The tokens of the blocks that are `wanted`, in document order.
pub fn of_blocks(spec: &Spec, wanted: impl Fn(&CodeBlock) -> bool) -> Vec<String> {
    let blocks = spec.code.iter().filter(|block| wanted(block));
    blocks.flat_map(|block| tokens(&block.text)).collect()
}

fn tokens(code: &str) -> Vec<String> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let (mut all, mut rest) = (Vec::<String>::new(), code.trim_start());
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| rest[2..].find(end).map(|at| at + 2 + end.len());
        let is_comment = rest.starts_with("//") || rest.starts_with("/*");
        let length = match first {
            '/' if rest.starts_with("//") => through("\n"),
            '/' if is_comment => through("*/"),
            '\'' | '"' | '`' => quoted_length(rest, first),
            // Only a regular expression has one outside quotes, and it may escape a slash.
            '\\' => rest.char_indices().nth(2).map(|(at, _)| at),
            _ if is_word(first) => rest.find(|c| !is_word(c)),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        if matches!(first, ')' | ']' | '}') {
            all.pop_if(|last| last == ",");
        }
        if !is_comment && first != ';' {
            all.push(token.replace('"', "'"));
        }
        rest = after.trim_start();
    }
    all
}

fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let mut closes = |c: char| {
        let closes = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    };
    let mut inside = text.char_indices().skip(1);
    inside.find(|&(_, c)| closes(c)).map(|(at, _)| at + 1)
}

#[cfg(test)]
mod tests {
    use super::tokens;

    #[test]
    fn layout_and_comments_do_not_count_and_text_does() {
        let formatted = "f(\n  \"a\", // why\n  /* b */ x<2,\n);\n";
        assert_eq!(tokens("f('a', x < 2)"), tokens(formatted));
        for (one, other) in [
            ("'a b'", "'ab'"),
            ("'\\'//a'", "'\\'//b'"),
            ("/\\//.test(a)", "/\\//.test(b)"),
        ] {
            assert_ne!(tokens(one), tokens(other));
        }
    }
}
