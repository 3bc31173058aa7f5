//! What the search is told of the code besides its branches: how far apart the sides of a comparison
//! were, how often a loop turned, and how many items passed a test.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::{Instrumenter, Wrapping};
use crate::code::script::Need;

/// It gives back its left side, and leaves its right one in `$$value`.
pub const PREAMBLE: &str = "const $$gauge = (gauge, a, b) => { \
    if (typeof a === 'number' && typeof b === 'number') $$note(gauge, a - b); \
    $$value = b; return a; };";

/// In place of a gauge's number, for a comparison that has none.
const UNGAUGED: usize = usize::MAX;

impl Instrumenter<'_> {
    pub(super) fn wrap_gauge(
        &mut self,
        span: Span,
        gauge: Wrapping,
        visit: impl FnOnce(&mut Self),
    ) {
        let (before, after) = gauge.unwrap_or_default();
        self.probes.optional(Span::empty(span.start), before);
        visit(self);
        self.probes.optional(Span::empty(span.end), after);
    }

    fn new_gauge(&mut self) -> usize {
        self.script.gauges += 1;
        self.script.gauges - 1
    }

    fn new_tally(&mut self) -> usize {
        self.script.tallies += 1;
        self.script.tallies - 1
    }

    /// None unless both sides may be numbers. A division compares too: it asks how often one side
    /// goes into the other.
    fn gauge_of(&mut self, it: &BinaryExpression) -> Option<usize> {
        let divides = matches!(it.operator.as_str(), "/" | "%");
        let compares = it.operator.is_compare() || it.operator.is_equality() || divides;
        if !(compares && may_be_number(&it.left) && may_be_number(&it.right)) {
            return None;
        }
        let known = self.gauges.get(&it.span).copied();
        let gauge = known.unwrap_or_else(|| self.new_gauge());
        self.gauges.insert(it.span, gauge);
        (gauge != UNGAUGED).then_some(gauge)
    }

    pub(super) fn comparison_gauge(&mut self, it: &BinaryExpression) -> Wrapping {
        let (gauge, operator) = (self.gauge_of(it)?, it.operator.as_str());
        Some((
            format!(" $$gauge({gauge}, "),
            format!(") {operator} $$value"),
        ))
    }

    /// The comparisons that lead a test toward an outcome.
    pub(super) fn needs(&mut self, test: &Expression, outcome: bool) -> Vec<Need> {
        match test.without_parentheses() {
            Expression::UnaryExpression(it) if it.operator.is_not() => {
                self.needs(&it.argument, !outcome)
            }
            Expression::LogicalExpression(it) if !it.operator.is_coalesce() => [
                self.needs(&it.left, outcome),
                self.needs(&it.right, outcome),
            ]
            .concat(),
            Expression::BinaryExpression(it) if !it.operator.is_arithmetic() => {
                let operator = it.operator.as_str();
                let holds = match operator.starts_with('!') {
                    true => [true, false, true],
                    false => ['<', '=', '>'].map(|sign| operator.contains(sign)),
                };
                Vec::from_iter(self.gauge_of(it).map(|gauge| Need {
                    gauge,
                    sides: holds.map(|holds| holds == outcome),
                    comparison: self.source.quote(it.span),
                }))
            }
            _ => Vec::new(),
        }
    }

    /// A test whose passes are counted. Returns the number of its tally.
    fn tally(&mut self, test: Span, visit: impl FnOnce(&mut Self)) -> usize {
        let tally = self.new_tally();
        let counting = ("((".into(), format!(") && ++$$tallies[{tally}])"));
        self.wrap_gauge(test, Some(counting), visit);
        tally
    }

    pub(super) fn visit_tallied(&mut self, test: &Expression) {
        self.tally(test.span(), |this| this.visit_expression(test));
    }

    /// The count of turns says all that a gauge on `i < n` would, for less.
    pub(super) fn visit_loop_test(&mut self, test: &Expression) {
        self.gauges.insert(test.span(), UNGAUGED);
        self.visit_tallied(test);
    }

    pub(super) fn visit_loop_body(&mut self, body: &Statement) {
        let counting = (
            format!("{{ ++$$tallies[{}]; ", self.new_tally()),
            " }".into(),
        );
        self.wrap_gauge(body.span(), Some(counting), |this| {
            this.visit_statement(body)
        });
    }

    pub(super) fn visit_gauged_call(
        &mut self,
        it: &CallExpression,
        method: &StaticMemberExpression,
    ) {
        let arguments = Vec::from_iter(it.arguments.iter().map(Argument::as_expression));
        // A call round it would cut an optional chain in two.
        let is_chain = method.span.source_text(&self.source.code).contains("?.");
        let is_math = method.object.is_specific_id("Math");
        match (method.property.name.as_str(), arguments.as_slice()) {
            ("filter", _) if !is_chain => {
                let gauge = (format!(" $$kept({}, ", self.new_gauge()), ")".into());
                self.wrap_gauge(it.span, Some(gauge), |this| {
                    this.visit_method_call(it, method)
                });
            }
            ("every", [Some(Expression::ArrowFunctionExpression(test))])
                if !is_chain && let Some(body) = test.get_expression() =>
            {
                self.probes
                    .optional(Span::empty(it.span.start), " $$passed(");
                self.visit_expression(&it.callee);
                self.visit_formal_parameters(&test.params);
                let tally = self.tally(body.span(), |this| this.visit_expression(body));
                let after = format!(", {}, {tally})", self.new_gauge());
                self.probes.optional(Span::empty(it.span.end), after);
            }
            ("min" | "max", [Some(first), Some(second)]) if is_math => {
                let sides = Span::new(first.span().start, second.span().end);
                let gauge = (
                    format!("$$gauge({}, ", self.new_gauge()),
                    "), $$value".into(),
                );
                self.wrap_gauge(sides, Some(gauge), |this| {
                    this.visit_method_call(it, method)
                });
            }
            _ => self.visit_method_call(it, method),
        }
    }
}

fn may_be_number(it: &Expression) -> bool {
    match it.without_parentheses() {
        Expression::StringLiteral(_)
        | Expression::TemplateLiteral(_)
        | Expression::NullLiteral(_)
        | Expression::BooleanLiteral(_) => false,
        other => !other.is_undefined(),
    }
}
