//! Real documents, damaged at random: none panics, and no tag is lost without a word.
//!
//! `MUTATIONS=200000 cargo test --lib spec::tests::mutation` runs it for longer.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::{files, from_files};
use crate::spec::Spec;

const DOCUMENT: &str = "\
# Reglas

```yaml
game: {name: nim, seats: 2, unordered: [heaps]}
```

## Última baza [decision: one]

Words with `code`, <b>HTML</b> and a [link](a.md \"ñ\").

```yaml
value: 1
ours: |
  \tSo.
examples:
  - &first {ask: {op: x}, expect: {a: 1}}
  - *first
```

> 1. Quoted, é [decision: two]
>    ```js rule
>    rule.always((p) => true);
>    ```

| Rule | Id |
|---|---|
| Año | [decision: three] |

<details>
<summary>More [decision: four]</summary>

~~~yml
scenarios:
\t- steps:
\t\t- north sends: {a: 1}
~~~

</details>

## Last [decision: five]
";
const WHOLE: [usize; 4] = [5, 2, 1, 1];

/// Markup that hides what follows it.
const OPENERS: &[&str] = &[
    "```\n",
    "```text\n",
    "````\n",
    "~~~\n",
    "```yaml\n",
    "```js rule\n",
    "<!--\n",
    "<pre>\n",
    "<code>",
    "<div>\n",
    "<a ",
    "---\n",
    "    ",
    "\t",
    "| x | ",
    "[a]: ",
    "> ",
    "- ",
];
const SCRAPS: &[&str] = &[
    "`", "|", "\n", "\r", "\0", "é", "\u{a0}", "\u{feff}", "\u{2028}", "-->", "</code>", "<", ">",
    "[", "]", "(", "\"", "\\", "&#91;", "![", ": |\n", ": ", "*", "&", "{", "}",
];

fn config() -> Config {
    let cases = std::env::var("MUTATIONS")
        .ok()
        .and_then(|count| count.parse().ok());
    Config {
        cases: cases.unwrap_or(500),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn read(text: &str) -> Result<Spec, crate::spec::SpecError> {
    from_files(files(&[("rules.md", text), ("sources.yaml", "")]))
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_damaged_document_is_read_or_refused_at_one_of_its_lines(
        edits in prop::collection::vec(
            (any::<Index>(), 0..12_usize, prop_oneof![select(OPENERS), select(SCRAPS), Just("")]),
            1..10,
        ),
    ) {
        let mut text = DOCUMENT.to_owned();
        for (at, cut, scrap) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            let end = text.floor_char_boundary(start + cut.saturating_sub(4));
            text.replace_range(start..end, scrap);
        }
        if let Err(error) = read(&text) {
            prop_assert!((1..=text.split(['\n', '\r']).count()).contains(&error.line), "{error}");
        }
    }
}

#[test]
fn no_stray_opener_or_lost_fence_loses_anything_in_silence() {
    let lines: Vec<_> = DOCUMENT.split_inclusive('\n').collect();
    let mut losses = Vec::new();
    for at in 0..lines.len() {
        let (above, line, below) = (lines[..at].concat(), lines[at], lines[at + 1..].concat());
        let is_fence = line.contains("```") || line.contains("~~~");
        let stray = OPENERS.iter().map(|opener| format!("{opener}{line}"));
        for changed in stray.chain(is_fence.then(String::new)) {
            let text = format!("{above}{changed}{below}");
            if let Ok(spec) = read(&text)
                && spec.unrun.is_empty()
            {
                let is_less = contents(&spec)
                    .iter()
                    .zip(WHOLE)
                    .any(|(&now, whole)| now < whole);
                losses.extend(is_less.then_some((at + 1, changed)));
            }
        }
    }
    assert_eq!(losses, []);
}

#[test]
fn the_undamaged_document_is_read_whole() {
    let spec = read(DOCUMENT).unwrap();
    assert_eq!((contents(&spec), spec.unrun.len()), (WHOLE, 0));
}

/// Decisions, examples, scenarios and blocks of rule code.
fn contents(spec: &Spec) -> [usize; 4] {
    let decisions = || spec.decisions.iter();
    [
        spec.decisions.len(),
        decisions().map(|decision| decision.examples.len()).sum(),
        decisions().map(|decision| decision.scenarios.len()).sum(),
        spec.code.len(),
    ]
}
