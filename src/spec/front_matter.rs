//! Finds the front matter that site generators put on top of a document.

use crate::base::text::fold;

/// The offset at which the Markdown begins, past any YAML or TOML front matter.
pub fn body_start(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let opening = lines.next().unwrap_or_default();
    let fence = opening.trim_end();
    if fence != "---" && fence != "+++" {
        return 0;
    }
    let mut offset = opening.len();
    for line in lines {
        offset += line.len();
        if line.trim_end() == fence || line.trim_end() == "..." {
            // Two horizontal rules may have decisions between them.
            let holds_tag = fold(&text[..offset]).contains("[decision");
            let opens_with_key = text[opening.len()..].lines().next().is_some_and(is_key);
            return if holds_tag && !opens_with_key {
                0
            } else {
                offset
            };
        }
    }
    0
}

pub fn is_key(line: &str) -> bool {
    let key = line.split_once([':', '=']).map(|(key, _)| key.trim_end());
    key.is_some_and(|key| {
        key.chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '-')
    })
}
