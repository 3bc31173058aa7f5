//! The variants that have names: the files under `variants/` in the spec, and the built-in ones.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::card::Card;
use super::engine::Engine;
use super::faults::Planted;
use super::file;
use super::position::SheddingRules;
use super::protocol::VariantRef;
use super::reference::Reference;
use super::rules::RuleValues;
use super::variant::Variant;
use crate::base::text;
use crate::builtin::card_game::VariantName;
use crate::play::Setting;
use crate::spec::{DataFile, SpecError};

/// What `--game shedding` plays.
const DEFAULT_VARIANT: &str = "macao";

/// The engine and the reference of one variant.
pub struct VariantRules {
    /// How requests name the variant.
    pub name: VariantRef,
    pub engine: Engine,
    pub reference: Reference,
    /// The first card to which the two give different actions.
    pub disputed_card: Option<Card>,
}

type Loaded = Result<Arc<VariantRules>, SpecError>;

pub struct Registry {
    rules: RuleValues,
    pub engine_rules: RuleValues,
    /// Each is read on first use, so that one bad file does not stop the other variants.
    named: BTreeMap<String, (DataFile, OnceLock<Loaded>)>,
    /// The maker's own file, if the table was set with one.
    own: Option<Arc<VariantRules>>,
    chosen: String,
}

impl Registry {
    pub fn new(setting: &Setting<'_>, variant: Option<VariantName<'_>>) -> Result<Self, SpecError> {
        let (chosen, text) = variant.unwrap_or((DEFAULT_VARIANT, None));
        let entry = |(name, data): (String, &DataFile)| (name, (data.clone(), OnceLock::new()));
        let mut registry = Self {
            rules: RuleValues::read(setting.values)?,
            engine_rules: RuleValues::read(setting.planted)?,
            named: setting
                .spec
                .variant_files()
                .into_iter()
                .map(entry)
                .collect(),
            own: None,
            chosen: chosen.to_owned(),
        };
        if let Some(text) = text {
            let (variant, definition) = file::parse(&registry.chosen, text)?;
            let definition = definition.as_object().cloned().unwrap_or_default();
            registry.own = Some(registry.read(VariantRef::Definition(definition), variant));
        }
        Ok(registry)
    }

    fn read(&self, name: VariantRef, variant: Variant) -> Arc<VariantRules> {
        let engine = Engine::new(self.engine_rules.clone(), variant.clone());
        let rules = self.rules.clone();
        let reference = Reference { rules, variant };
        let disputed_card = (reference.variant.deck.kinds())
            .find(|&card| engine.action(card) != reference.action(card));
        Arc::new(VariantRules {
            name,
            engine,
            reference,
            disputed_card,
        })
    }

    /// The variant that the table was set with.
    pub fn chosen(&self) -> Loaded {
        self.own
            .clone()
            .map_or_else(|| self.named(&self.chosen), Ok)
    }

    fn named(&self, wanted: &str) -> Loaded {
        let Some((name, (data, loaded))) = self.named.get_key_value(&*text::fold(wanted)) else {
            let names: Vec<&str> = self.named.keys().map(String::as_str).collect();
            let hint = text::suggestion(wanted, &names);
            let cause = format!(
                "no such variant or file (variants: {}){hint}",
                names.join(", ")
            );
            return Err(SpecError::new(format!("shedding:{wanted}"), 0, cause));
        };
        let load = || {
            let (variant, _) = file::parse(&data.file, &data.text)?;
            Ok(self.read(VariantRef::Name(name.clone()), variant))
        };
        loaded.get_or_init(load).clone()
    }

    /// The variant of a request.
    pub fn find(&self, wanted: Option<&VariantRef>) -> Result<Arc<VariantRules>, String> {
        let own = self.own.as_ref().filter(|own| Some(&own.name) == wanted);
        match (wanted, own) {
            (_, Some(own)) => Ok(Arc::clone(own)),
            (None, _) => self.chosen().map_err(|error| error.to_string()),
            (Some(VariantRef::Name(name)), _) => {
                self.named(name).map_err(|error| error.to_string())
            }
            (Some(name @ VariantRef::Definition(fields)), _) => {
                match file::from_json(&Value::Object(fields.clone()), &Planted::NONE) {
                    Ok(variant) => Ok(self.read(name.clone(), variant)),
                    Err(problems) => {
                        let causes: Vec<_> = problems.iter().map(file::Problem::describe).collect();
                        Err(format!("the variant is not valid: {}", causes.join("; ")))
                    }
                }
            }
        }
    }
}
