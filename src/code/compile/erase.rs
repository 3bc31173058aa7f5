//! TypeScript into JavaScript, by blanking out the types. What would need new code is refused.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::edits::Source;
use crate::base::text::SpecError;

const MODIFIERS: [&str; 5] = ["public", "private", "protected", "readonly", "override"];

pub fn types(source: &Source, program: &Program) -> Result<String, SpecError> {
    let mut eraser = Eraser {
        source,
        bytes: source.code.clone().into_bytes(),
        refused: None,
    };
    eraser.visit_program(program);
    match eraser.refused {
        Some(error) => Err(error),
        None => Ok(String::from_utf8_lossy(&eraser.bytes).into_owned()),
    }
}

struct Eraser<'s> {
    source: &'s Source<'s>,
    bytes: Vec<u8>,
    refused: Option<SpecError>,
}

impl Eraser<'_> {
    fn blank(&mut self, start: u32, end: u32) {
        let bytes = self.bytes[start as usize..end as usize].iter_mut();
        bytes
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }

    /// The semicolon keeps the lines around it apart.
    fn remove(&mut self, span: Span) {
        self.blank(span.start, span.end);
        self.bytes[span.start as usize] = b';';
    }

    /// The `?` or `!` after a name.
    fn blank_mark(&mut self, from: u32) {
        let after = &mut self.bytes[from as usize..];
        if let Some(mark) = after.iter_mut().find(|byte| b"?!".contains(byte)) {
            *mark = b' ';
        }
    }

    fn blank_modifiers(&mut self, start: u32, end: u32) {
        let written = Span::new(start, end).source_text(&self.source.code);
        for (at, word) in MODIFIERS
            .iter()
            .flat_map(|word| written.match_indices(word))
        {
            self.blank(start + at as u32, start + (at + word.len()) as u32);
        }
    }

    fn refuse(&mut self, span: Span, what: &str) {
        let cause = format!("types are only erased, so rule code cannot have {what}");
        self.refused
            .get_or_insert(self.source.error(span.start, cause));
    }
}

impl<'a> Visit<'a> for Eraser<'_> {
    fn visit_statement(&mut self, it: &Statement<'a>) {
        let only_types = match it {
            Statement::TSTypeAliasDeclaration(_) | Statement::TSInterfaceDeclaration(_) => true,
            Statement::TSGlobalDeclaration(_) => true,
            Statement::VariableDeclaration(variables) => variables.declare,
            Statement::FunctionDeclaration(function) => function.body.is_none(),
            Statement::ClassDeclaration(class) => class.declare,
            Statement::ImportDeclaration(import) => import.import_kind.is_type(),
            Statement::TSEnumDeclaration(_) => {
                return self.refuse(it.span(), "an `enum`: use a union of strings");
            }
            Statement::TSNamespaceDeclaration(_) => return self.refuse(it.span(), "a `namespace`"),
            _ => false,
        };
        if only_types {
            self.remove(it.span());
        } else {
            walk::walk_statement(self, it);
        }
    }

    fn visit_ts_type_annotation(&mut self, it: &TSTypeAnnotation<'a>) {
        self.blank(it.span.start, it.span.end);
    }

    fn visit_ts_type_parameter_declaration(&mut self, it: &TSTypeParameterDeclaration<'a>) {
        self.blank(it.span.start, it.span.end);
    }

    fn visit_ts_type_parameter_instantiation(&mut self, it: &TSTypeParameterInstantiation<'a>) {
        self.blank(it.span.start, it.span.end);
    }

    fn visit_ts_as_expression(&mut self, it: &TSAsExpression<'a>) {
        self.visit_expression(&it.expression);
        self.blank(it.expression.span().end, it.span.end);
    }

    fn visit_ts_satisfies_expression(&mut self, it: &TSSatisfiesExpression<'a>) {
        self.visit_expression(&it.expression);
        self.blank(it.expression.span().end, it.span.end);
    }

    fn visit_ts_non_null_expression(&mut self, it: &TSNonNullExpression<'a>) {
        self.visit_expression(&it.expression);
        self.blank(it.expression.span().end, it.span.end);
    }

    fn visit_ts_type_assertion(&mut self, it: &TSTypeAssertion<'a>) {
        self.blank(it.span.start, it.expression.span().start);
        self.visit_expression(&it.expression);
    }

    fn visit_ts_this_parameter(&mut self, it: &TSThisParameter<'a>) {
        let after = &self.source.code[it.span.end as usize..];
        let comma = after.find(',').filter(|&at| after[..at].trim().is_empty());
        self.blank(
            it.span.start,
            it.span.end + comma.map_or(0, |at| at as u32 + 1),
        );
    }

    fn visit_formal_parameter(&mut self, it: &FormalParameter<'a>) {
        if it.accessibility.is_some() || it.readonly {
            self.refuse(it.span, "a parameter that declares a property");
        }
        if it.optional {
            self.blank_mark(it.pattern.span().end);
        }
        walk::walk_formal_parameter(self, it);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        if it.definite {
            self.blank_mark(it.id.span().end);
        }
        walk::walk_variable_declarator(self, it);
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        walk::walk_arrow_function_expression(self, it);
        // No line may end between `)` and `=>`, so the bracket moves to where the type ended.
        if let Some(returned) = &it.return_type {
            self.bytes[it.params.span.end as usize - 1] = b' ';
            self.bytes[returned.span.end as usize - 1] = b')';
        }
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        if it.r#abstract {
            self.refuse(it.span, "an abstract class");
        }
        if let (Some(first), Some(last)) = (it.implements.first(), it.implements.last()) {
            let keyword = self.source.code[..first.span.start as usize].rfind("implements");
            self.blank(
                keyword.map_or(first.span.start, |at| at as u32),
                last.span.end,
            );
        }
        walk::walk_class(self, it);
    }

    fn visit_class_element(&mut self, it: &ClassElement<'a>) {
        let (key, marked) = match it {
            ClassElement::PropertyDefinition(field) if !field.declare => {
                (field.key.span(), field.optional || field.definite)
            }
            ClassElement::MethodDefinition(method) if method.value.body.is_some() => {
                (method.key.span(), method.optional)
            }
            ClassElement::StaticBlock(_) => return walk::walk_class_element(self, it),
            ClassElement::AccessorProperty(_) => return self.refuse(it.span(), "an `accessor`"),
            _ => return self.remove(it.span()),
        };
        self.blank_modifiers(it.span().start, key.start);
        if marked {
            self.blank_mark(key.end);
        }
        walk::walk_class_element(self, it);
    }
}
