//! An engine that only validates single cards is asked for `legal` card by card.

use std::collections::VecDeque;

use serde_json::{Value, json};

use crate::adapter::{Adapter, Trouble, op_of, refusal};

const LEGAL: &str = "cuatrola.legal";
const ALLOWS: &str = "cuatrola.allows";

struct ByCard {
    engine: Box<dyn Adapter>,
    ops: Vec<String>,
    /// For each request not yet collected, the cards that were asked about in its place.
    hands: VecDeque<Option<Vec<Value>>>,
}

pub fn with_legal(engine: Box<dyn Adapter>) -> Box<dyn Adapter> {
    if engine.offers(LEGAL) || !engine.offers(ALLOWS) {
        return engine;
    }
    Box::new(ByCard {
        ops: [engine.ops(), &[LEGAL.to_owned()]].concat(),
        engine,
        hands: VecDeque::new(),
    })
}

impl Adapter for ByCard {
    fn name(&self) -> &str {
        self.engine.name()
    }

    fn ops(&self) -> &[String] {
        &self.ops
    }

    fn bots(&self) -> &[String] {
        self.engine.bots()
    }

    fn seats_players(&self) -> bool {
        self.engine.seats_players()
    }

    fn submit(&mut self, request: &Value) {
        let hand = request["hand"]
            .as_array()
            .filter(|_| op_of(request) == LEGAL);
        self.hands.push_back(hand.cloned());
        let Some(hand) = hand else {
            return self.engine.submit(request);
        };
        let mut allows = request.clone();
        allows["op"] = ALLOWS.into();
        for card in hand {
            allows["card"] = card.clone();
            self.engine.submit(&allows);
        }
    }

    fn collect(&mut self) -> Result<Value, Trouble> {
        let Some(hand) = self.hands.pop_front().flatten() else {
            return self.engine.collect();
        };
        let (mut cards, mut refused) = (Vec::new(), None);
        for card in hand {
            let reply = self.engine.collect()?;
            if refusal(&reply).is_some() {
                refused.get_or_insert(reply);
            } else if reply["allowed"] == true {
                cards.push(card);
            }
        }
        Ok(refused.unwrap_or_else(|| json!({ "cards": cards })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::adapter::{Child, DEFAULT_TIMEOUT, Greeting};

    #[test]
    fn legal_is_derived_from_allows() {
        let script = r#"id=1; while read -r request; do id=$((id + 1))
        case $request in *'"card":"3c"'*) allowed=false;; *) allowed=true;; esac
        echo "{\"id\":$id,\"allowed\":$allowed}"; done"#;
        let script = format!(
            "read -r hello; echo '{}'; {script}",
            json!({"id": 1, "ops": [ALLOWS]})
        );
        let command = shell_words::join(["sh", "-c", &script]);
        let child = Child::start(&command, 12 * DEFAULT_TIMEOUT, &Greeting::default()).unwrap();
        let mut validator = with_legal(Box::new(child));
        assert!(validator.offers("cuatrola.legal"));
        let reply = validator.ask(&json!({"op": "cuatrola.legal", "hand": ["1o", "3c", "12e"]}));
        assert_eq!(reply, Ok(json!({"cards": ["1o", "12e"]})));
    }
}
