use serde_json::json;

use super::*;

/// The value of `out` after the code, which both ways of compiling it must agree on.
#[track_caller]
fn out(language: &str, code: &str) -> Value {
    let document = block(
        language,
        &format!("{code}\nrule.answer('op', () => ({{out}}));"),
    );
    let (machine, values) = load(&document).unwrap_or_else(|error| panic!("{code}: {error}"));
    let probed = machine.answer("op", &json!({})).unwrap();
    machine.switch(&values, Some(usize::MAX)).unwrap();
    assert_eq!(machine.answer("op", &json!({})).unwrap(), probed, "{code}");
    probed["out"].clone()
}

#[test]
fn probes_and_switches_change_no_meaning() {
    for (code, expected) in [
        (
            "const out = [0 && 1, '' || 'a', null ?? 2, 1 && 0 || 3, -2 + 1, 2 ** 3]",
            json!([0, "a", 2, 3, -1, 8]),
        ),
        (
            "let out = 1\nconst no = false\nno || out++\nno ? out-- : out++",
            json!(3),
        ),
        (
            "const out = {1: 'a', [1 + 1]: 'b'}",
            json!({"1": "a", "2": "b"}),
        ),
        (
            "const out = [1, 2];[out[0], out[1]] = [out[1], out[0]]",
            json!([2, 1]),
        ),
        (
            "const o = {}; const out = [o.a?.b.push(1) ?? 5, o.a?.pop() ?? 6]",
            json!([5, 6]),
        ),
        (
            "const out = {a: 1, b: 2}; delete out.a; out.b++; Object.assign(out, {c: 1})",
            json!({"b": 3, "c": 1}),
        ),
        (
            "function f(n){switch(n){case 1:case 2:return'low';default:return'high'}} const out=[f(1),f(3)]",
            json!(["low", "high"]),
        ),
        (
            "function f(a){return[a].length<2} const out = f(1)",
            json!(true),
        ),
        (
            "let out; try { null.x } catch { out = 'caught' } finally { out += '!' }",
            json!("caught!"),
        ),
        (
            "const out = `é${1 < /* a, b */ 2 ? 'ñ' : ''}` // end",
            json!("éñ"),
        ),
        (
            "class A { #n = 1; up() { this.#n++; return this.#n } } const out = new A().up()",
            json!(2),
        ),
        (
            "let out = 0; for (const n of [1, 2]) if (n > 1) out = n\nelse out = -1",
            json!(2),
        ),
        (
            "const out = structuredClone({a: [1.5.toFixed(1)]})",
            json!({"a": ["1.5"]}),
        ),
    ] {
        assert_eq!(out("js", code), expected, "{code}");
    }
}

#[test]
fn types_are_erased() {
    let code = "
        import type { A } from './a';
        type Card = `${number}é`;
        interface Hand { cards: Card[] }
        declare const other: number;
        function first(list: string[]): string;
        function first<T>(this: void, list: T[], skip?: number, ...rest: T[]): T { return list[skip ?? 0]!; }
        const pair = <T,>(a: T, b: T = a): {
          both: T[];
        } => ({ both: [a, b] });
        class Pile<T> implements Hand { private readonly size?: number = 2; cards!: Card[];
          public top(): number { return this.size as number; } }
        let late!: number;
        late = <number>first<number>([4]);
        (late as any)++;
        const out = [late, pair('x').both satisfies string[], new Pile<Card>().top()] as const;";
    assert_eq!(out("ts", code), json!([5, ["x", "x"], 2]));
}

#[test]
fn each_document_has_its_own_names() {
    let file = |name: &str| crate::spec::DataFile {
        path: format!("{name}.md"),
        file: format!("{name}.md"),
        text: format!(
            "```js rule\nconst name = '{name}';\nrule.answer(name, () => ({{name}}));\n```\n"
        ),
    };
    let spec = Spec::from_files(vec![file("a"), file("b")], crate::spec::Defaults::none()).unwrap();
    let script = Script::compile(&spec).unwrap().unwrap();
    let machine = Machine::new(&script, &Values::default()).unwrap();
    assert_eq!(machine.operations(RuleKind::Answer), ["a", "b"]);
    assert_eq!(
        machine.answer("b", &json!({})).unwrap(),
        json!({"name": "b"})
    );
}

#[test]
fn a_rule_belongs_to_the_decision_that_calls_for_it() {
    let shared =
        "```js rule\nconst ban = (card) => rule.forbid((p, move) => move === card);\n```\n";
    let machine = machine(&format!("{shared}{}", block("js", "ban('1a');")));
    let origin = &machine.rules()[0].origin;
    assert_eq!((origin.decision.as_deref(), origin.line), (Some("x"), 6));
}

#[test]
fn a_value_counts_as_read_if_the_code_names_it_or_may_compute_its_id() {
    for (code, is_read) in [
        ("rule.always(() => rule.value('limit') > 0);", true),
        ("rule.always((p) => rule.value(p.id) > 0);", true),
        ("rule.always(() => rule.value('lim' + 'it') > 0);", true),
        ("const read = rule.value;", true),
        ("const { value } = rule;", true),
        ("rule.always(() => rule.value( 'other' ) > 0);", false),
        ("rule.always((p) => p.card.value > 0); // .value(id)", false),
    ] {
        let limit = "# Limit [decision: limit]\n```yaml\nvalue: 1\n```\n";
        let spec = Spec::parse("rules.md", &(block("js", code) + limit)).unwrap();
        let script = Script::compile(&spec).unwrap().unwrap();
        assert_eq!(script.valued() == ["limit"], is_read, "{code}");
    }
}
