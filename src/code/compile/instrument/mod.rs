//! Writes a block out three times: with a probe on each branch, with gauges besides, and with a
//! switch for each mutant. All tell the prelude what they write to. The hooks that start with `$$`
//! are in `rules.mjs`.

mod gauges;

use std::collections::{HashMap, HashSet};

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

pub use self::gauges::PREAMBLE;
use super::edits::{Edits, Source};
use super::survey::stated_rule;
use crate::code::script::{Branch, Mutant, MutantKind, Script};

const CHANGE_THEIR_LIST: [&str; 9] = [
    "push",
    "pop",
    "shift",
    "unshift",
    "splice",
    "sort",
    "reverse",
    "fill",
    "copyWithin",
];
const MAKE_A_NEW_LIST: [&str; 8] = [
    "map", "filter", "slice", "concat", "flat", "flatMap", "split", "from",
];
/// Of `Object` and `Reflect`.
const CHANGE_THEIR_ARGUMENT: [&str; 5] = [
    "assign",
    "set",
    "defineProperty",
    "defineProperties",
    "deleteProperty",
];

/// The probed text, the gauged and the mutable. `exported` has the block of each name whose uses are
/// counted.
pub fn block(
    source: &Source,
    program: &Program,
    number: usize,
    exported: &HashMap<&str, usize>,
    script: &mut Script,
) -> [String; 3] {
    let mut instrumenter = Instrumenter {
        source,
        number,
        exported,
        script,
        probes: Edits::default(),
        switches: Edits::default(),
        gauges: HashMap::new(),
        local_names: HashSet::new(),
        only_checks: false,
        context: Span::default(),
    };
    for statement in &program.body {
        let mut bindings = Bindings::default();
        bindings.visit_statement(statement);
        instrumenter.local_names = bindings.0;
        instrumenter.visit_listed(statement);
    }
    let (probes, code) = (instrumenter.probes, &source.code);
    [
        probes.apply(code),
        probes.apply_all(code),
        instrumenter.switches.apply(code),
    ]
}

#[derive(Default)]
struct Bindings(HashSet<String>);

impl<'a> Visit<'a> for Bindings {
    fn visit_binding_identifier(&mut self, it: &BindingIdentifier<'a>) {
        self.0.insert(it.name.to_string());
    }
}

struct Instrumenter<'s> {
    source: &'s Source<'s>,
    number: usize,
    exported: &'s HashMap<&'s str, usize>,
    script: &'s mut Script,
    /// The gauges are its optional edits.
    probes: Edits,
    switches: Edits,
    /// The number of each comparison's gauge.
    gauges: HashMap<Span, usize>,
    /// Those of the present top-level statement, which may hide an exported one.
    local_names: HashSet<String>,
    /// Within a rule that checks the game, or makes inputs for it, and does not say how it goes.
    only_checks: bool,
    /// The code around a constant, by which to tell it from others.
    context: Span,
}

/// What goes before and after some code.
type Wrapping = Option<(String, String)>;

impl Instrumenter<'_> {
    fn both(&mut self, span: Span, text: &str) {
        self.probes.replace(span, text);
        self.switches.replace(span, text);
    }

    fn wrap(
        &mut self,
        span: Span,
        probe: Wrapping,
        switch: Wrapping,
        visit: impl FnOnce(&mut Self),
    ) {
        let (probe, switch) = (probe.unwrap_or_default(), switch.unwrap_or_default());
        self.probes.insert(span.start, probe.0);
        self.switches.insert(span.start, switch.0);
        visit(self);
        self.probes.insert(span.end, probe.1);
        self.switches.insert(span.end, switch.1);
    }

    fn wrap_both(&mut self, span: Span, before: &str, after: &str, visit: impl FnOnce(&mut Self)) {
        let wrapping = Some((before.to_owned(), after.to_owned()));
        self.wrap(span, wrapping.clone(), wrapping, visit);
    }

    /// The code that counts a new branch.
    fn branch(&mut self, span: Span, description: String) -> Option<String> {
        if self.only_checks || self.source.block.decision.is_none() {
            return None;
        }
        let counter = self.script.blocks.len() + self.script.branches.len();
        self.script.branches.push(Branch {
            origin: self.source.origin(span.start),
            description,
            needs: Vec::new(),
        });
        Some(format!("$$counts[{counter}]++"))
    }

    fn outcome(&mut self, test: &Expression, outcome: bool) -> Option<String> {
        let span = test.without_parentheses().span();
        let count = self.branch(span, format!("{} is {outcome}", self.source.quote(span)))?;
        let needs = self.needs(test, outcome);
        self.script.branches.last_mut()?.needs = needs;
        Some(count)
    }

    /// The code that tells whether a new mutant is on.
    fn mutant(&mut self, span: Span, kind: MutantKind, description: String) -> Option<String> {
        if self.only_checks {
            return None;
        }
        // The two zeros of `[0, 0]` would otherwise have one name.
        let origin = self.source.origin(span.start);
        let earlier = self.script.mutants.iter().rev();
        let on_this_line = earlier.take_while(|other| other.origin == origin);
        let description = match on_this_line
            .filter(|other| other.description.starts_with(&description))
            .count()
        {
            0 => description,
            twins => format!("{description} (number {})", twins + 1),
        };
        self.script.mutants.push(Mutant {
            origin,
            kind,
            description,
        });
        Some(format!("$$mutant === {}", self.script.mutants.len() - 1))
    }

    /// The start of a conditional expression that gives `outcome` in place of the test.
    fn forced(&mut self, test: &Expression, outcome: bool) -> Option<String> {
        let span = test.without_parentheses().span();
        let description = format!("{} taken as {outcome}", self.source.quote(span));
        let on = self.mutant(span, MutantKind::DroppedCondition, description)?;
        Some(format!("{on} ? {outcome} : "))
    }

    /// Of an `if` or a `?`.
    fn visit_test(&mut self, test: &Expression) {
        let counted = self.outcome(test, true).zip(self.outcome(test, false));
        let probe =
            counted.map(|(yes, no)| ("((".into(), format!(") ? ({yes}, true) : ({no}, false))")));
        let forced = self.forced(test, true).zip(self.forced(test, false));
        let switch = forced.map(|(yes, no)| (format!("({yes}{no}("), "))".into()));
        let is_counted = probe.is_some();
        self.wrap(test.span(), probe, switch, |this| match is_counted {
            true => this.visit_expression(test),
            false => this.visit_tallied(test),
        });
    }

    /// One of the conditions that `&&` or `||` joins. Its branch is the outcome that settles the
    /// whole, and its mutant never has that outcome.
    fn visit_condition(&mut self, it: &Expression, operator: LogicalOperator, is_last: bool) {
        if let Expression::LogicalExpression(inner) = it
            && inner.operator == operator
        {
            self.visit_condition(&inner.left, operator, false);
            return self.visit_condition(&inner.right, operator, is_last);
        }
        // The last may be a value to fall back on, as in `count || 0`.
        if is_last && !may_be_test(it) {
            return self.visit_expression(it);
        }
        let settling = operator.is_or();
        let joint = if settling { "&&" } else { "||" };
        let counted = self.outcome(it, settling);
        let probe = counted.map(|count| {
            (
                "(($$value = ".into(),
                format!(") {joint} ({count}, $$value))"),
            )
        });
        let switch = self
            .forced(it, !settling)
            .map(|forced| (format!("({forced}("), "))".into()));
        self.wrap(it.span(), probe, switch, |this| this.visit_expression(it));
    }

    /// `others` are the constants that may stand in its place, each as it is told and as code.
    fn visit_constant(&mut self, span: Span, others: &[(String, String)]) {
        let (written, context) = (self.source.quote(span), self.source.quote(self.context));
        let mut switch = String::new();
        for (other, code) in others {
            let description = format!("`{other}` for {written} in {context}");
            if let Some(on) = self.mutant(span, MutantKind::Constant, description) {
                switch += &format!("{on} ? {code} : ");
            }
        }
        self.wrap(span, None, Some((format!("({switch}"), ")".into())), |_| ());
    }

    fn within(&mut self, context: Span, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        visit(self);
        self.context = outer;
    }

    /// What is put before a statement must not join it to the line above.
    fn visit_listed(&mut self, statement: &Statement) {
        self.both(Span::empty(statement.span().start), ";");
        self.visit_statement(statement);
    }

    fn visit_written(&mut self, member: &MemberExpression) {
        let object = member.object();
        if object.is_super() || matches!(member, MemberExpression::PrivateFieldExpression(_)) {
            return self.visit_member_expression(member);
        }
        self.wrap_both(object.span(), " $$write(", ")", |this| {
            this.visit_expression(object)
        });
        if let MemberExpression::ComputedMemberExpression(computed) = member {
            self.visit_expression(&computed.expression);
        }
    }

    fn visit_rule(&mut self, call: &CallExpression, word: Span, kind: &str) {
        let outer = self.only_checks;
        self.only_checks |= matches!(
            kind,
            "always" | "inputs" | "frames" | "positions" | "sees" | "sends"
        );
        let (block, line) = (self.number, self.source.line(word.start));
        let dropped = matches!(kind, "offer" | "forbid" | "effect" | "result").then(|| {
            self.mutant(
                word,
                MutantKind::DroppedRule,
                format!("without this `rule.{kind}`"),
            )
        });
        let dropped = dropped.flatten().unwrap_or_else(|| "false".into());
        self.probes
            .replace(word, format!("$$rule({block}, {line})"));
        self.switches
            .replace(word, format!("$$rule({block}, {line}, {dropped})"));
        call.arguments.iter().for_each(|it| self.visit_argument(it));
        self.only_checks = outer;
    }

    fn visit_method_call(&mut self, it: &CallExpression, method: &StaticMemberExpression) {
        let (object, name) = (&method.object, method.property.name.as_str());
        let mut arguments = it.arguments.iter();
        if CHANGE_THEIR_LIST.contains(&name) && !is_new_list(object) {
            self.wrap_both(object.span(), " $$edit(", ")", |this| {
                this.visit_expression(object)
            });
            // The call has cut an optional chain in two.
            if object.span().source_text(&self.source.code).contains("?.") {
                self.both(
                    Span::new(object.span().end, method.property.span.start),
                    "?.",
                );
            }
        } else {
            self.visit_expression(&it.callee);
            let is_global = object.is_specific_id("Object") || object.is_specific_id("Reflect");
            let borrowed = object
                .as_member_expression()
                .and_then(|it| it.static_property_name());
            let borrows = borrowed.is_some_and(|name| CHANGE_THEIR_LIST.contains(&name));
            let hook = match name {
                "call" | "apply" if borrows => Some("$$edit("),
                _ if is_global && CHANGE_THEIR_ARGUMENT.contains(&name) => Some("$$write("),
                _ => None,
            };
            if let Some(hook) = hook
                && let Some(target) = it.arguments.first().and_then(Argument::as_expression)
                && !matches!(target, Expression::ObjectExpression(_))
            {
                arguments.next();
                self.wrap_both(target.span(), hook, ")", |this| {
                    this.visit_expression(target)
                });
            }
        }
        arguments.for_each(|argument| self.visit_argument(argument));
    }

    /// The code that counts a use of a name, if another decision defines it and states no rule.
    fn use_of(&mut self, name: &str) -> Option<String> {
        let block = *self.exported.get(name)?;
        let is_foreign = self.script.blocks[block].decision != self.source.block.decision;
        (is_foreign && !self.local_names.contains(name)).then(|| {
            self.script.uses.insert((block, self.number));
            format!("$$counts[{block}]++")
        })
    }
}

fn may_be_test(it: &Expression) -> bool {
    match it.without_parentheses() {
        Expression::BinaryExpression(binary) => !binary.operator.is_arithmetic(),
        Expression::UnaryExpression(unary) => unary.operator.is_not(),
        Expression::LogicalExpression(_) | Expression::CallExpression(_) => true,
        Expression::StaticMemberExpression(_) | Expression::ComputedMemberExpression(_) => true,
        Expression::Identifier(_) | Expression::ChainExpression(_) => true,
        _ => false,
    }
}

fn method_of<'c, 'a>(call: &'c CallExpression<'a>) -> Option<&'c StaticMemberExpression<'a>> {
    match &call.callee {
        Expression::StaticMemberExpression(member) => Some(member),
        _ => None,
    }
}

fn is_new_list(it: &Expression) -> bool {
    match it.without_parentheses() {
        Expression::CallExpression(call) => method_of(call)
            .is_some_and(|method| MAKE_A_NEW_LIST.contains(&method.property.name.as_str())),
        other => matches!(other, Expression::ArrayExpression(_) | Expression::Super(_)),
    }
}

/// The slips that are made with a comparison: its boundary, and its sense.
fn other_comparisons(operator: &str) -> &'static [&'static str] {
    match operator {
        "<" => &["<=", ">"],
        "<=" => &["<", ">="],
        ">" => &[">=", "<"],
        ">=" => &[">", "<="],
        "===" => &["!=="],
        "!==" => &["==="],
        "==" => &["!="],
        "!=" => &["=="],
        _ => &[],
    }
}

impl<'a> Visit<'a> for Instrumenter<'_> {
    fn visit_statements(&mut self, it: &oxc_allocator::Vec<'a, Statement<'a>>) {
        it.iter().for_each(|statement| self.visit_listed(statement));
    }

    fn visit_statement(&mut self, it: &Statement<'a>) {
        self.within(it.span(), |this| walk::walk_statement(this, it));
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        match it {
            Expression::NumericLiteral(number) => {
                let value = number.value;
                let others = [1.0, -1.0].map(|by| {
                    (
                        (value + by).to_string(),
                        format!("{value} + {by} * $$scale.by"),
                    )
                });
                let count = if number.value == 0.0 { 1 } else { 2 };
                if number.value.abs() < 1e15 {
                    self.visit_constant(number.span, &others[..count]);
                }
            }
            Expression::BooleanLiteral(flag) => {
                let other = (!flag.value).to_string();
                self.visit_constant(flag.span, &[(other.clone(), other)]);
            }
            Expression::Identifier(name) => {
                let probe = self
                    .use_of(&name.name)
                    .map(|count| (format!("({count}, "), ")".into()));
                self.wrap(name.span, probe, None, |_| ());
            }
            Expression::UnaryExpression(_) | Expression::ParenthesizedExpression(_) => {
                walk::walk_expression(self, it);
            }
            _ => self.within(it.span(), |this| walk::walk_expression(this, it)),
        }
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        match &it.value {
            Expression::Identifier(name) if it.shorthand => {
                if let Some(count) = self.use_of(&name.name) {
                    self.probes
                        .insert(it.span.end, format!(": ({count}, {})", name.name));
                }
            }
            _ => self.within(it.span, |this| {
                if it.computed {
                    walk::walk_property_key(this, &it.key);
                }
                this.visit_expression(&it.value);
            }),
        }
    }

    /// A key such as the `1` in `{1: 'ace'}` is no expression.
    fn visit_property_key(&mut self, _: &PropertyKey<'a>) {}

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        if let (Some(id), Some(body)) = (&it.id, &it.body)
            && let Some(count) = self.branch(id.span, format!("`{}` is called", id.name))
        {
            self.probes.insert(body.span.start + 1, count + ";");
        }
        walk::walk_function(self, it, flags);
    }

    fn visit_if_statement(&mut self, it: &IfStatement<'a>) {
        self.visit_test(&it.test);
        self.visit_statement(&it.consequent);
        it.alternate
            .iter()
            .for_each(|other| self.visit_statement(other));
    }

    fn visit_conditional_expression(&mut self, it: &ConditionalExpression<'a>) {
        self.visit_test(&it.test);
        self.visit_expression(&it.consequent);
        self.visit_expression(&it.alternate);
    }

    fn visit_switch_case(&mut self, it: &SwitchCase<'a>) {
        it.test.iter().for_each(|test| self.visit_expression(test));
        if let Some(first) = it.consequent.first() {
            let label = match &it.test {
                Some(test) => format!("the case {}", self.source.quote(test.span())),
                None => "the default case".to_owned(),
            };
            let count = self.branch(it.span, format!("{label} is reached"));
            self.probes
                .insert(first.span().start, count.unwrap_or_default());
        }
        self.visit_statements(&it.consequent);
    }

    fn visit_logical_expression(&mut self, it: &LogicalExpression<'a>) {
        if it.operator.is_coalesce() {
            return walk::walk_logical_expression(self, it);
        }
        self.visit_condition(&it.left, it.operator, false);
        self.visit_condition(&it.right, it.operator, true);
    }

    fn visit_binary_expression(&mut self, it: &BinaryExpression<'a>) {
        let (operator, quoted) = (it.operator.as_str(), self.source.quote(it.span));
        let mut chosen = String::new();
        for other in other_comparisons(operator) {
            let description = format!("`{other}` for `{operator}` in {quoted}");
            if let Some(on) = self.mutant(it.span, MutantKind::Comparison, description) {
                chosen += &format!("{on} ? '{other}' : ");
            }
        }
        let switch = (!chosen.is_empty())
            .then(|| (format!(" $$compare[{chosen}'{operator}']("), ")".into()));
        let gauge = self.comparison_gauge(it);
        let (is_switched, is_gauged) = (switch.is_some(), gauge.is_some());
        self.wrap(it.span, None, switch, |this| {
            this.wrap_gauge(it.span, gauge, |this| {
                this.visit_expression(&it.left);
                let between = Span::new(it.left.span().end, it.right.span().start);
                if is_switched {
                    this.switches.replace(between, ", ");
                }
                if is_gauged {
                    this.probes.optional(between, ", ");
                }
                this.visit_expression(&it.right);
            });
        });
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        if let Some(member) = it.as_member_expression() {
            self.visit_written(member);
        }
    }

    fn visit_unary_expression(&mut self, it: &UnaryExpression<'a>) {
        match it.argument.as_member_expression() {
            Some(member) if it.operator.is_delete() => self.visit_written(member),
            _ => walk::walk_unary_expression(self, it),
        }
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if let Some((word, kind)) = stated_rule(it).filter(|_| !self.local_names.contains("rule")) {
            return self.visit_rule(it, word, kind);
        }
        match method_of(it) {
            Some(method) => self.visit_gauged_call(it, method),
            None => walk::walk_call_expression(self, it),
        }
    }

    fn visit_for_statement(&mut self, it: &ForStatement<'a>) {
        it.init
            .iter()
            .for_each(|init| self.visit_for_statement_init(init));
        it.test.iter().for_each(|test| self.visit_loop_test(test));
        it.update
            .iter()
            .for_each(|update| self.visit_expression(update));
        self.visit_statement(&it.body);
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        self.visit_for_statement_left(&it.left);
        self.visit_expression(&it.right);
        self.visit_loop_body(&it.body);
    }

    fn visit_while_statement(&mut self, it: &WhileStatement<'a>) {
        self.visit_tallied(&it.test);
        self.visit_statement(&it.body);
    }

    /// Rule code may catch its own errors, but not those of a limit.
    fn visit_try_statement(&mut self, it: &TryStatement<'a>) {
        let after = " catch ($$error) { throw $$caught($$error); } }";
        match &it.handler {
            None => self.visit_block_statement(&it.block),
            Some(handler) => {
                self.wrap_both(it.block.span, "{ try ", after, |this| {
                    this.visit_block_statement(&it.block)
                });
                self.both(Span::empty(handler.body.span.start + 1), "$$rethrow();");
                self.visit_block_statement(&handler.body);
            }
        }
        it.finalizer
            .iter()
            .for_each(|last| self.visit_block_statement(last));
    }
}
