//! Code blocks as they are written: their fences, their labels and their outer keys.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    Yaml,
    RuleCode {
        typescript: bool,
    },
    /// Rule code was meant, but the label is not one that is run.
    NearlyRuleCode,
    /// No label, or a slip for `yaml`.
    Unclear,
    /// Made by four spaces, and not by a fence.
    Indented,
    /// An illustration of a document.
    Markdown,
    Text,
    /// Another language.
    Other,
}

impl Label {
    /// Reads an info string, such as `YAML title="x"`, `{.yaml}` or `js rule`.
    pub fn of(info: &str) -> Self {
        let info = info.to_lowercase();
        // What follows an attribute's name is its value, as in `js title="the rule"`.
        let (named, _) = info.split_once(['=', '"']).unwrap_or((&info, ""));
        let words: Vec<_> = named
            .split(|c: char| c.is_whitespace() || "{},".contains(c))
            .map(|word| word.trim_start_matches('.'))
            .filter(|word| !word.is_empty())
            .collect();
        let language = info
            .split(|c: char| !c.is_alphanumeric())
            .find(|word| !word.is_empty())
            .unwrap_or_default();
        match words[..] {
            ["js" | "javascript", "rule", ..] => Self::RuleCode { typescript: false },
            ["ts" | "typescript", "rule", ..] => Self::RuleCode { typescript: true },
            _ if matches!(language, "yaml" | "yml") => Self::Yaml,
            _ if matches!(language, "markdown" | "md" | "mdx") => Self::Markdown,
            _ if matches!(language, "text" | "txt" | "plain" | "plaintext") => Self::Text,
            _ if words.iter().any(|word| nearly_rule(word)) => Self::NearlyRuleCode,
            _ if language.is_empty() || strsim::osa_distance(language, "yaml") == 1 => {
                Self::Unclear
            }
            _ => Self::Other,
        }
    }
}

/// `rule` or a slip for it, alone or stuck to a language. `rules.js` is a file's name.
fn nearly_rule(word: &str) -> bool {
    let rest = ["javascript", "typescript", "js", "ts"]
        .iter()
        .find_map(|language| word.strip_prefix(language))
        .map_or(word, |rest| rest.trim_start_matches(['-', '_', ':', '+']));
    strsim::osa_distance(rest, "rule") <= 1
}

/// Whether an info string names JavaScript or TypeScript, in any spelling.
pub fn names_a_script(info: &str) -> bool {
    let info = info.to_lowercase();
    ["js", "ts", "script"]
        .iter()
        .any(|name| info.contains(name))
}

/// A line that opens or closes a block.
#[derive(Clone, Copy)]
pub struct Fence<'a> {
    marker: &'a str,
    pub info: &'a str,
}

impl<'a> Fence<'a> {
    /// The fence on the first line of `text`, however far it is indented or quoted.
    pub fn on(text: &'a str) -> Option<Self> {
        let line = past_margin(text.lines().next()?);
        let symbol = line.chars().next().filter(|c| "`~".contains(*c))?;
        let info = line.trim_start_matches(symbol);
        let marker = &line[..line.len() - info.len()];
        let is_inline_code = symbol == '`' && info.contains('`');
        (marker.len() >= 3 && !is_inline_code).then_some(Self {
            marker,
            info: info.trim(),
        })
    }
}

/// A line without its indentation and the marks of the quotes and lists around it.
pub fn past_margin(mut line: &str) -> &str {
    loop {
        line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let bullets: &[char] = match numbered.len() == line.len() {
            true => &['-', '*', '+'],
            false => &['.', ')'],
        };
        match numbered.strip_prefix(bullets) {
            Some(rest) if rest.starts_with([' ', '\t']) => line = rest,
            _ => return line,
        }
    }
}

/// The key that a line of YAML or JSON opens with, and what follows it.
pub fn key_of(content: &str) -> Option<(&str, &str)> {
    let (key, value) = content.trim_start_matches(['{', ' ']).split_once(':')?;
    let key = key.trim_matches(['"', '\'', ' ']);
    let is_word = key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    is_word.then_some((key, value.trim()))
}

/// The least indented keys of some lines of YAML, in lower case. It need not be good YAML.
pub fn outer_keys<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let entries: Vec<_> = lines
        .filter_map(|line| {
            let content = past_margin(line);
            let margin = &line[..line.len() - content.len()];
            let is_item = margin.contains(|c: char| !c.is_whitespace() && c != '>');
            let key = key_of(content).filter(|_| !is_item).map(|(key, _)| key);
            let is_layout =
                content.starts_with(['#', '`', '~']) || !content.contains(char::is_alphanumeric);
            (!is_layout).then(|| (margin.chars().count(), key))
        })
        .collect();
    let least = entries.iter().map(|&(margin, _)| margin).min();
    entries
        .iter()
        .filter(|&&(margin, _)| Some(margin) == least)
        .filter_map(|&(_, key)| key.map(str::to_lowercase))
        .collect()
}

/// What the raw text of a block shows, whatever it was parsed as.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub fence_line_bytes: usize,
    pub has_closer: bool,
    /// It holds a fence, as an illustration of a document does.
    pub shows_fence: bool,
    /// It holds the opening of a block whose end would be taken for its own.
    pub swallows_fence: bool,
    pub lists_tests: bool,
    pub sets_value: bool,
    /// It has a `value` or a `server`, which would change what is tested.
    pub has_setting: bool,
}

impl Shape {
    /// `source` runs from the opening fence to wherever the block ended.
    pub fn of(source: &str) -> Self {
        let Some(opener) = Fence::on(source) else {
            return Self::default();
        };
        let (fence_line, body) = source.split_once('\n').unwrap_or((source, ""));
        let is_as_long = |fence: &Fence| fence.marker.starts_with(opener.marker);
        let last = body.lines().last().and_then(Fence::on);
        let labelled = || {
            let fences = body.lines().filter_map(Fence::on);
            fences.filter(|fence| !fence.info.is_empty())
        };
        Self {
            fence_line_bytes: fence_line.len(),
            has_closer: last.is_some_and(|fence| is_as_long(&fence) && fence.info.is_empty()),
            shows_fence: labelled().next().is_some(),
            swallows_fence: labelled().any(|fence| is_as_long(&fence)),
            ..Self::of_keys(&outer_keys(body.lines()))
        }
    }

    /// `source` starts past the first line's four spaces.
    pub fn of_indented(source: &str) -> Self {
        Self::of_keys(&outer_keys(format!("    {source}").lines()))
    }

    fn of_keys(keys: &[String]) -> Self {
        let has = |wanted: &str| keys.iter().any(|key| key == wanted);
        Self {
            lists_tests: has("examples") || has("scenarios"),
            sets_value: has("value") && (has("options") || has("sources")),
            has_setting: has("value") || has("server"),
            ..Self::default()
        }
    }
}
