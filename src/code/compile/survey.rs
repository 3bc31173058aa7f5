//! A first reading of a block: what it defines, which fields it reads, and what it may not do.

use std::collections::HashMap;

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::edits::Source;
use crate::base::text::{self, SpecError};
use crate::code::limits::MAX_NESTING;
use crate::code::script::Script;

/// The calls that say something of a game's positions and moves.
const OF_GAMES: [&str; 5] = ["always", "offer", "forbid", "effect", "result"];
const OTHER_RULES: [&str; 8] = [
    "start",
    "positions",
    "view",
    "answer",
    "inputs",
    "frames",
    "sees",
    "sends",
];
const QUESTIONS: [&str; 4] = ["value", "legal", "apply", "memo"];

#[derive(Default)]
pub struct Survey {
    /// The names at the top level, with their lines.
    pub definitions: Vec<(String, usize)>,
    pub judges_games: bool,
    /// `rule.value` may be given something other than an id in quotes.
    pub computes_ids: bool,
}

/// Adds the block's names to `script`.
pub fn block(source: &Source, program: &Program, script: &mut Script) -> Result<Survey, SpecError> {
    let mut surveyor = Surveyor {
        source,
        script,
        survey: Survey::default(),
        optional: Vec::new(),
        given_text: None,
        output: Span::default(),
        key: None,
        depth: 0,
        refused: None,
    };
    surveyor.visit_program(program);
    for statement in &program.body {
        for name in defined_by(statement) {
            if name.name == "rule" {
                surveyor.refuse(name.span, "the name `rule` is taken by Renuncio");
            }
            let definition = (name.name.to_string(), source.line(name.span.start));
            surveyor.survey.definitions.push(definition);
        }
    }
    surveyor.refused.map_or(Ok(surveyor.survey), Err)
}

pub fn defined_twice(name: &str, earlier_line: usize) -> String {
    format!("`{name}` is defined twice: here, and at line {earlier_line}")
}

/// Of a call such as `rule.forbid(...)`: the word `rule`, and the kind.
pub fn stated_rule<'c>(call: &'c CallExpression) -> Option<(Span, &'c str)> {
    let Expression::StaticMemberExpression(callee) = &call.callee else {
        return None;
    };
    let kind = callee.property.name.as_str();
    let is_rule = OF_GAMES.contains(&kind) || OTHER_RULES.contains(&kind);
    (is_rule && callee.object.is_specific_id("rule")).then(|| (callee.object.span(), kind))
}

fn defined_by<'s, 'a>(statement: &'s Statement<'a>) -> Vec<&'s BindingIdentifier<'a>> {
    match statement {
        Statement::FunctionDeclaration(function) => function.id.iter().collect(),
        Statement::ClassDeclaration(class) => class.id.iter().collect(),
        Statement::VariableDeclaration(variables) => {
            let patterns = variables.declarations.iter().map(|variable| &variable.id);
            patterns
                .flat_map(|id| id.get_binding_identifiers())
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a function in braces has no `return` of a value, and so always gives `undefined`.
fn returns_nothing(function: &Argument) -> bool {
    struct Returns(bool);
    impl<'a> Visit<'a> for Returns {
        fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
            self.0 |= it.argument.is_some();
        }

        fn visit_expression(&mut self, _: &Expression<'a>) {}
    }
    let body = match function {
        Argument::ArrowFunctionExpression(arrow) => arrow.body.as_function_body(),
        Argument::FunctionExpression(function) => function.body.as_deref(),
        _ => None,
    };
    body.is_some_and(|body| {
        let mut returns = Returns(false);
        returns.visit_function_body(body);
        !returns.0
    })
}

/// The last name in `p.board`, or in `board`.
fn name_of(it: &Expression) -> Option<String> {
    match it.without_parentheses() {
        Expression::Identifier(name) => Some(name.name.to_string()),
        Expression::StaticMemberExpression(member) => Some(member.property.name.to_string()),
        _ => None,
    }
}

struct Surveyor<'s> {
    source: &'s Source<'s>,
    script: &'s mut Script,
    survey: Survey,
    /// Reads that allow for an absent field, as `p.x ?? 0` does.
    optional: Vec<Span>,
    /// The callee of the latest call whose argument is text in quotes.
    given_text: Option<Span>,
    /// The latest rule that gives something other than a position.
    output: Span,
    /// The latest key of an object that is written out within such a rule.
    key: Option<Span>,
    depth: usize,
    refused: Option<SpecError>,
}

impl Surveyor<'_> {
    fn refuse(&mut self, span: Span, cause: impl Into<String>) {
        if self.refused.is_none() {
            self.refused = Some(self.source.error(span.start, cause));
        }
    }

    fn nested(&mut self, span: Span, visit: impl FnOnce(&mut Self)) {
        if self.depth == MAX_NESTING {
            let cause = format!("the code is nested deeper than the limit of {MAX_NESTING} levels");
            return self.refuse(span, cause);
        }
        self.depth += 1;
        visit(self);
        self.depth -= 1;
    }

    fn allow_absence(&mut self, read: &Expression) {
        self.optional.push(match read.without_parentheses() {
            Expression::ChainExpression(chain) => chain.expression.span(),
            other => other.span(),
        });
    }

    fn read(&mut self, name: &str, span: Span) {
        if !self.optional.contains(&span) {
            self.script.required.insert(name.to_owned());
        }
    }

    fn mention(&mut self, name: &str, span: Span) {
        self.script.mentioned.insert(name.to_owned());
        if self.key != Some(span) {
            self.script.of_positions.insert(name.to_owned());
        }
    }

    fn member(&mut self, member: &StaticMemberExpression) {
        let name = member.property.name.as_str();
        if member.object.is_specific_id("Math") && name == "random" {
            let cause = "rule code has no chance of its own: use `draw`, not `Math.random`";
            self.refuse(member.span, cause);
        }
        if ["Date", "performance"]
            .iter()
            .any(|clock| member.object.is_specific_id(clock))
            && name == "now"
        {
            let cause = format!(
                "rule code has no clock, so it cannot use {}",
                self.source.quote(member.span)
            );
            self.refuse(member.span, cause);
        }
        let known = || {
            OF_GAMES
                .iter()
                .chain(&OTHER_RULES)
                .chain(&QUESTIONS)
                .copied()
        };
        // Within a function, `rule` may be a variable of the maker's.
        if self.depth <= 3
            && member.object.is_specific_id("rule")
            && known().all(|call| call != name)
        {
            let hint = text::suggestion(name, known());
            self.refuse(member.span, format!("there is no `rule.{name}`{hint}"));
        }
        let is_value = member.object.is_specific_id("rule") && name == "value";
        self.survey.computes_ids |= is_value && self.given_text != Some(member.span);
        if member.optional {
            self.allow_absence(&member.object);
        }
        self.read(name, member.span);
    }

    fn no_function_twice(&mut self, statements: &[Statement]) {
        let mut lines = HashMap::new();
        let is_function = |it: &&Statement| matches!(it, Statement::FunctionDeclaration(_));
        for id in statements.iter().filter(is_function).flat_map(defined_by) {
            if let Some(earlier) = lines.insert(id.name.as_str(), self.source.line(id.span.start)) {
                self.refuse(id.span, defined_twice(&id.name, earlier));
            }
        }
    }
}

impl<'a> Visit<'a> for Surveyor<'_> {
    fn visit_expression(&mut self, it: &Expression<'a>) {
        self.nested(it.span(), |this| walk::walk_expression(this, it));
    }

    fn visit_binding_pattern(&mut self, it: &BindingPattern<'a>) {
        self.nested(it.span(), |this| walk::walk_binding_pattern(this, it));
    }

    fn visit_statement(&mut self, it: &Statement<'a>) {
        if it.is_module_declaration() {
            let cause =
                "rule code has no `import` or `export`: a document's blocks share their names";
            self.refuse(it.span(), cause);
        }
        self.nested(it.span(), |this| walk::walk_statement(this, it));
    }

    fn enter_node(&mut self, kind: AstKind<'a>) {
        const WAITS: &str = "rule code has nothing to wait for, so it cannot be `async`";
        match kind {
            AstKind::Function(function) if function.r#async => self.refuse(function.span, WAITS),
            AstKind::ArrowFunctionExpression(arrow) if arrow.r#async => {
                self.refuse(arrow.span, WAITS)
            }
            AstKind::AwaitExpression(wait) => self.refuse(wait.span, WAITS),
            AstKind::ImportExpression(import) => {
                self.refuse(import.span, "rule code has no `import`")
            }
            AstKind::NewExpression(new) if new.callee.is_specific_id("Date") => {
                self.refuse(new.span, "rule code has no clock, so it cannot use `Date`");
            }
            AstKind::FunctionBody(body) => self.no_function_twice(&body.statements),
            AstKind::CallExpression(call) => {
                let of_games = stated_rule(call).is_some_and(|(_, kind)| OF_GAMES.contains(&kind));
                self.survey.judges_games |= of_games;
                if let Some((word, "forbid")) = stated_rule(call)
                    && call.arguments.first().is_some_and(returns_nothing)
                {
                    let origin = self.source.origin(word.start);
                    self.script.silent_forbids.push(origin);
                }
                if let Some((_, "result" | "view" | "answer" | "inputs" | "sees" | "sends")) =
                    stated_rule(call)
                {
                    self.output = call.span;
                }
                let owner = call.callee.as_member_expression().map(|it| it.object());
                if owner.is_some_and(|owner| owner.is_specific_id("Object")) {
                    let table = call.arguments.first().and_then(Argument::as_expression);
                    self.script.indexed.extend(table.and_then(name_of));
                }
                let has_text = matches!(call.arguments.first(), Some(Argument::StringLiteral(_)));
                self.given_text = has_text.then(|| call.callee.span());
            }
            // As in `const { value } = rule`, after which its calls cannot be told.
            AstKind::VariableDeclarator(variable) => {
                let init = variable.init.as_ref();
                self.survey.computes_ids |= init.is_some_and(|init| init.is_specific_id("rule"));
            }
            AstKind::StaticMemberExpression(member) => self.member(member),
            AstKind::ComputedMemberExpression(member) => {
                if member.optional {
                    self.allow_absence(&member.object);
                }
                match &member.expression {
                    Expression::StringLiteral(name) => self.read(&name.value, member.span),
                    _ => self.script.indexed.extend(name_of(&member.object)),
                }
            }
            AstKind::BindingProperty(property) => {
                let has_default = matches!(property.value, BindingPattern::AssignmentPattern(_));
                if let Some(name) = property.key.static_name().filter(|_| !has_default) {
                    self.read(&name, property.span);
                }
            }
            AstKind::LogicalExpression(logical) if logical.operator.is_coalesce() => {
                self.allow_absence(&logical.left);
            }
            AstKind::AssignmentExpression(assignment)
                if assignment.operator.is_assign() || assignment.operator.is_logical() =>
            {
                self.optional.push(assignment.left.span());
                if let AssignmentTarget::StaticMemberExpression(member) = &assignment.left {
                    let name = member.property.name.to_string();
                    self.script.assigned.insert(name);
                }
            }
            AstKind::BinaryExpression(test) if test.right.is_undefined() => {
                self.allow_absence(&test.left)
            }
            AstKind::ObjectProperty(property) if self.output.contains_inclusive(property.span) => {
                self.key = Some(property.key.span());
            }
            AstKind::IdentifierName(name) => self.mention(&name.name, name.span),
            AstKind::StringLiteral(text) => self.mention(&text.value, text.span),
            _ => {}
        }
    }
}
