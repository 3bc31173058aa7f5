//! A Markdown document as HTML. Links, images and raw HTML are shown as the text that they are.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TextMergeWithOffset};

use crate::base::text::printable;
use crate::report::one_line;

/// A heading, paragraph, list or other block at the top level of a document.
pub struct Passage {
    pub first_line: usize,
    pub is_heading: bool,
    pub markup: Markup,
}

pub fn passages(document: &str) -> Vec<Passage> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let events = TextMergeWithOffset::new(Parser::new_ext(document, options).into_offset_iter());
    let line_ends: Vec<usize> = document.match_indices('\n').map(|(at, _)| at).collect();
    let mut passages: Vec<Passage> = Vec::new();
    let mut closers: Vec<String> = Vec::new();
    for (event, range) in events {
        if closers.is_empty() {
            passages.push(Passage {
                first_line: line_ends.partition_point(|&end| end < range.start) + 1,
                is_heading: matches!(event, Event::Start(Tag::Heading { .. })),
                markup: PreEscaped(String::new()),
            });
        }
        let passage = passages
            .last_mut()
            .expect("the first event starts a passage");
        let piece = match event {
            Event::Start(tag) => {
                let (opener, closer) = enclose(&tag);
                closers.push(closer);
                opener
            }
            Event::End(_) => closers.pop().unwrap_or_default(),
            Event::Text(text) if passage.is_heading => escape(&without_tag(&text)),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escape(&text),
            Event::Code(text) => format!("<code>{}</code>", escape(&text)),
            Event::HardBreak => "<br>".to_owned(),
            Event::Rule => "<hr>".to_owned(),
            _ => "\n".to_owned(),
        };
        passage.markup.0.push_str(&piece);
    }
    passages
}

/// What goes before and after the contents of a tag.
fn enclose(tag: &Tag<'_>) -> (String, String) {
    let pair = |opener: &str, closer: &str| (opener.to_owned(), closer.to_owned());
    let element = |name: &str| (format!("<{name}>"), format!("</{name}>"));
    match tag {
        Tag::Paragraph => element("p"),
        // The page has the two levels above these.
        Tag::Heading { level, .. } => element(&format!("h{}", (*level as usize + 2).min(6))),
        Tag::BlockQuote(_) => element("blockquote"),
        Tag::CodeBlock(CodeBlockKind::Fenced(info)) if is_yaml(info) => pair(
            "<details><summary>YAML</summary><pre><code>",
            "</code></pre></details>",
        ),
        Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::MetadataBlock(_) => {
            pair("<pre><code>", "</code></pre>")
        }
        Tag::List(Some(start)) => pair(&format!("<ol start=\"{start}\">"), "</ol>"),
        Tag::List(None) => element("ul"),
        Tag::Item => element("li"),
        Tag::Table(_) => pair("<div class=\"scroll\"><table>", "</table></div>"),
        Tag::TableHead => pair("<tr class=\"head\">", "</tr>"),
        Tag::TableRow => element("tr"),
        Tag::TableCell => element("td"),
        Tag::Emphasis => element("em"),
        Tag::Strong => element("strong"),
        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
            let address = html! { " " span.note { "(" (one_line(dest_url)) ")" } };
            (String::new(), address.into_string())
        }
        _ => pair("", ""),
    }
}

fn is_yaml(info: &str) -> bool {
    let language = info.split_whitespace().next().unwrap_or_default();
    ["yaml", "yml"].contains(&language.to_lowercase().as_str())
}

fn escape(text: &str) -> String {
    let text = text.replace('\t', "    ");
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    html!((lines.join("\n"))).into_string()
}

/// A heading without its `[decision]` tag: the id is shown beside it.
fn without_tag(heading: &str) -> String {
    let tag = heading
        .to_ascii_lowercase()
        .find("[decisi")
        .and_then(|start| {
            let length = heading[start..].find(']')? + 1;
            Some(&heading[start..start + length])
        });
    tag.map_or_else(|| heading.to_owned(), |tag| heading.replacen(tag, "", 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(document: &str) -> String {
        passages(document)
            .into_iter()
            .map(|each| each.markup.0)
            .collect()
    }

    #[test]
    fn links_images_and_html_stay_text() {
        assert_eq!(
            rendered("[a](javascript:x) ![b](c.png) <i>d</i>\n\n<script>e</script>"),
            "<p>a <span class=\"note\">(javascript:x)</span> b <span class=\"note\">(c.png)</span> \
             &lt;i&gt;d&lt;/i&gt;</p><pre><code>&lt;script&gt;e&lt;/script&gt;</code></pre>"
        );
    }

    #[test]
    fn passages_know_their_lines() {
        let found = passages("# A [Decision: a]\n\n- b\n- c\n\n---\nd\n");
        let lines: Vec<usize> = found.iter().map(|each| each.first_line).collect();
        assert_eq!(lines, [1, 3, 6, 7]);
        assert_eq!(found[0].markup.0, "<h3>A </h3>");
    }
}
