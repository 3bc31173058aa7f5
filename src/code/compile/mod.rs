//! Blocks of rule code into a [`Script`]. Every pass splices text and keeps each line in its place,
//! so the lines in an error are the document's.

mod edits;
mod erase;
mod instrument;
mod survey;

use std::collections::HashMap;
use std::sync::Arc;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::Parser;
use oxc_span::SourceType;

use super::limits::{MAX_BLOCK_BYTES, MAX_CODE_BYTES};
use super::script::{Origin, Script, Unit};
use crate::base::text::{MIB, SpecError};
use crate::spec::{CodeBlock, Spec};
use edits::Source;

/// The parser recurses, at worst once for each byte, before any limit on nesting can be applied.
/// Stack that is never used costs nothing.
const STACK_BYTES_PER_BYTE: usize = 8 << 10;

const OPENING: &str = "(function ({rule, $$block, $$rule, $$counts, $$mutant, $$scale, $$compare, \
    $$write, $$edit, $$caught, $$rethrow, $$note, $$tallies, $$kept, $$passed}) { let $$value;";

impl Script {
    /// None if the documents have no code.
    pub fn compile(spec: &Spec) -> Result<Option<Arc<Self>>, SpecError> {
        let Some(first) = spec.code.first() else {
            return Ok(None);
        };
        let stack_bytes = 16 * MIB + longest_block(&spec.code)? * STACK_BYTES_PER_BYTE;
        std::thread::scope(|scope| {
            let compiler = std::thread::Builder::new().stack_size(stack_bytes);
            let compiling = compiler.spawn_scoped(scope, || compile(spec));
            let compiled = compiling.map_err(|cause| {
                let cause = format!("the rule code cannot be compiled: {cause}");
                SpecError::new(&first.file, first.line, cause)
            })?;
            let script = compiled
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Ok(Some(Arc::new(script)))
        })
    }
}

fn longest_block(blocks: &[CodeBlock]) -> Result<usize, SpecError> {
    let (mut longest, mut total) = (0, 0);
    for block in blocks {
        longest = longest.max(block.text.len());
        total += block.text.len();
        let (what, limit) = if longest > MAX_BLOCK_BYTES {
            ("this block of code is", MAX_BLOCK_BYTES)
        } else if total > MAX_CODE_BYTES {
            ("the blocks of code together are", MAX_CODE_BYTES)
        } else {
            continue;
        };
        let cause = format!("{what} larger than the limit of {} KiB", limit >> 10);
        return Err(SpecError::new(&block.file, block.line, cause));
    }
    Ok(longest)
}

fn compile(spec: &Spec) -> Result<Script, SpecError> {
    let origin = |block: &CodeBlock| Origin {
        decision: block.decision.clone(),
        file: block.file.clone(),
        line: block.line,
    };
    let valued = spec.decisions.iter().filter(|one| one.value.is_some());
    let mut script = Script {
        blocks: spec.code.iter().map(origin).collect(),
        unordered: spec
            .game
            .iter()
            .flat_map(|game| game.unordered.clone())
            .chain(["seat".to_owned()])
            .collect(),
        ..Script::default()
    };
    let mut first = 0;
    for blocks in spec.code.chunk_by(|a, b| a.file == b.file) {
        let unit = compile_document(blocks, first, &mut script)?;
        script.units.push(unit);
        first += blocks.len();
    }
    let may_be_computed =
        |file: &str| (script.units.iter()).any(|unit| unit.file == file && unit.computes_ids);
    script.valued = valued
        .filter(|one| script.mentioned.contains(&one.id) || may_be_computed(&one.file))
        .map(|one| one.id.clone())
        .collect();
    Ok(script)
}

/// `first` is the number of the document's first block.
fn compile_document(
    blocks: &[CodeBlock],
    first: usize,
    script: &mut Script,
) -> Result<Unit, SpecError> {
    let allocator = Allocator::default();
    let mut parsed = Vec::new();
    for block in blocks {
        let mut source = Source::new(block);
        if block.typescript {
            let typed = parse(&allocator, &source, SourceType::ts().with_module(true))?;
            source.code = erase::types(&source, &typed)?;
        }
        let program = parse(&allocator, &source, SourceType::mjs())?;
        let survey = survey::block(&source, &program, script)?;
        parsed.push((source, program, survey));
    }

    let mut defined = HashMap::new();
    let mut exported = HashMap::new();
    for (number, (source, _, survey)) in (first..).zip(&parsed) {
        let decision = &source.block.decision;
        let mut siblings = parsed
            .iter()
            .filter(|other| other.0.block.decision == *decision);
        let only_defines = decision.is_some() && !siblings.any(|other| other.2.judges_games);
        for (name, line) in &survey.definitions {
            if let Some(earlier) = defined.insert(name, *line) {
                let cause = survey::defined_twice(name, earlier);
                return Err(SpecError::new(&source.block.file, *line, cause));
            }
            if only_defines {
                exported.insert(name.as_str(), number);
            }
        }
    }

    let mut texts = ["", instrument::PREAMBLE, ""].map(|more| format!("{OPENING}{more}"));
    let mut line = 1;
    for (number, (source, program, _)) in (first..).zip(&parsed) {
        let start = source.block.line;
        let variants = instrument::block(source, program, number, &exported, script);
        for (text, variant) in texts.iter_mut().zip(variants) {
            text.push_str(&"\n".repeat(start.saturating_sub(line)));
            text.push_str(&format!(";$$block({number}, {start});{variant}\n"));
        }
        line = start + source.code.matches('\n').count() + 1;
    }
    let [probed, gauged, mutable] = texts.map(|text| text + "})");
    Ok(Unit {
        file: blocks[0].file.clone(),
        probed,
        gauged,
        mutable,
        computes_ids: parsed.iter().any(|(_, _, survey)| survey.computes_ids),
    })
}

fn parse<'a>(
    allocator: &'a Allocator,
    source: &Source,
    language: SourceType,
) -> Result<Program<'a>, SpecError> {
    let parse =
        |language| Parser::new(allocator, allocator.alloc_str(&source.code), language).parse();
    let parsed = parse(language);
    let Some(error) = parsed.diagnostics.errors().next() else {
        return Ok(parsed.program);
    };
    let is_typed = !source.block.typescript && !parse(SourceType::ts()).diagnostics.has_errors();
    let hint = match is_typed {
        true => "; a block with types is marked `ts rule`",
        false => "",
    };
    let label = error.labels.iter().find(|label| label.primary());
    let offset = label.or(error.labels.first()).map(|label| label.offset());
    let cause = format!("syntax error: {}{hint}", error.message);
    Err(source.error(offset.unwrap_or(0), cause))
}
